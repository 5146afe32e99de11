"""The lab of trends: how y changes with x, by group and by season."""
