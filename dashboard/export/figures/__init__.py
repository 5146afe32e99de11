"""Figures for print. Matplotlib draws them from the same marks as the plots on the page."""
