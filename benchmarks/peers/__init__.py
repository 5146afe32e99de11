"""The engine beside its fastest peers, one module for each kind of work."""
