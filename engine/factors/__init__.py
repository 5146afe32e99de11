"""Exploratory factor analysis, from the correlations to the scales."""
