"""Data from a known truth, and what can be measured only there."""
