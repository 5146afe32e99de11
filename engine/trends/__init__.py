"""How y changes with x: curves by group, their differences and slopes, seasons and centiles."""
