"""The overview of a table: a scatterplot matrix, the curved pairs and the missing values."""
