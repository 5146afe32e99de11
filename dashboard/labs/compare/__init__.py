"""Every smoother at the same df on the same data: the choice matters less than the df."""
