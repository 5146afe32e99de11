"""Searches for near rows that record their steps, to be watched. For mere answers, use SciPy."""
