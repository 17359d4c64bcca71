"""Keeps what is learned and the duplicate index: one small interface, on SQLite and Redis."""
