"""Kernel density estimation of one column."""
