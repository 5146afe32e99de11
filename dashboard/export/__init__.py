"""A view as files to take away, written once for all labs."""
