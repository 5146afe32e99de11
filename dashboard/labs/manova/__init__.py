"""Multivariate analysis of variance."""
