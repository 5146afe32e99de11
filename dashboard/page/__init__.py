"""The page: its components, and one visitor's way through the labs."""
