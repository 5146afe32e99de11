"""Stages, plots and tables that PCA, factor analysis, CCA and MANOVA share."""
