"""Smoothers of one variable, all written against the linear smoother."""
