"""Predictors and their bases, which additive models and the estimates of noise share."""
