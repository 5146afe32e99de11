"""Kernel density estimation: the estimate, rules for its bandwidth, and its exact risk."""
