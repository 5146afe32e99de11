"""The entry point for `panel serve dashboard/app.py`."""

from smoothlab.dashboard.server import open_page

open_page().servable(title="Smoothlab", location=False)
