"""What the noise around a curve is like: constant, varying with x, or serially correlated."""
