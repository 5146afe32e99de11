"""A comparison of smoothers that have the same degrees of freedom, on the same data."""
