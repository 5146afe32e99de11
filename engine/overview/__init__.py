"""A first look at a table: its curved pairs of columns, and its missing values."""
