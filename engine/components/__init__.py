"""Principal component analysis, its cross-validation, and kernel PCA."""
