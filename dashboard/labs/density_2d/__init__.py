"""Kernel density estimation of two columns together."""
