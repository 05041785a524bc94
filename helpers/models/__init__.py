"""Estimators that scikit-learn lacks, and grids of candidates."""
