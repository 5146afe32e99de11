"""Homework: a lesson that is assigned by link, marked on the server, and kept in the store."""
