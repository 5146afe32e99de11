"""How sets of columns relate to each other, and to groups."""
