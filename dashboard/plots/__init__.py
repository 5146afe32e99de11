"""Marks, and the live figures that HoloViews builds from them."""
