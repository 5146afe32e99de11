"""The dashboard: labs that state their settings once, and a page that derives from them."""
