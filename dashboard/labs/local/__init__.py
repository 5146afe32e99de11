"""Local regression: every fitted value is a weighted sum of the nearby observations."""
