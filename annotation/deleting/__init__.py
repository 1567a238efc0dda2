"""Deleting a whole study."""
