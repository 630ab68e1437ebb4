"""Entries, and the tournament in which they play."""
