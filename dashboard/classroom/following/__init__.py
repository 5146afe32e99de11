"""Students' pages follow the presenter's: mirroring, breaking away, pausing and sharing a table."""
