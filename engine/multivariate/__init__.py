"""What the methods for many columns share."""
