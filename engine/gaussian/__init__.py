"""Sums of Gaussian bumps over many points, behind every density and every choice of its width."""
