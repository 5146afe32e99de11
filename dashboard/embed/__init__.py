"""The Panel and HoloViews face of a lab, for notebooks and for dashboards of one's own."""
