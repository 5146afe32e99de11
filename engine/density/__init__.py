"""Kernel density estimation of one column: the estimate, its bandwidth and its exact risk."""
