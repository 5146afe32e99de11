"""What the noise around a curve is like: constant, varying, serial, or shared by subjects."""
