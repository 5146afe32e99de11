"""Stages, settings and views that several labs use."""
