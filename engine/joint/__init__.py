"""Kernel density estimation of several columns together, and what it is used for."""
