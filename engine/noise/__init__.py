"""Models of the noise around a curve: constant, non-constant, serial, or shared by subjects."""
