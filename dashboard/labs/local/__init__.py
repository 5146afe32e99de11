"""Local regression: every fitted value is a weighted mean of the rows nearby."""
