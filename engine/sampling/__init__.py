"""Sampling distributions: one estimate from each of several samples, beside the theory.

A sample is known by its seed and its number. Number 0 is the sample that the simulation itself
draws with that seed. A sample is the same whichever others are drawn with it.
"""
