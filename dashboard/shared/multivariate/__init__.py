"""What the labs of many columns share."""
