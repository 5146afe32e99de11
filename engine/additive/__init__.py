"""Regression on several predictors: additive models, and the kernel fit that assumes less."""
