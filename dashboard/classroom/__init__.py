"""Live classes and homework: who is connected, what they share, and where it is stored.

SQLAlchemy is slow to import, so the server imports most of this package only when it is used.
"""
