"""Principal components, and what surrounds them."""
