"""Nearest-neighbour search, and the curse of dimension."""
