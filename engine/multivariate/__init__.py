"""Methods for many columns at once."""
