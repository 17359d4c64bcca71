"""Where lessons and the duplicate index are kept: one small interface, on SQLite and Redis."""
