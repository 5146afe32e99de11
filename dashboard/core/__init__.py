"""What every lab stands on. Nothing here knows the browser."""
