"""Regression splines: a few knots, a basis, and least squares."""
