"""Measures of prediction quality."""
