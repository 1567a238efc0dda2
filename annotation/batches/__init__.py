"""Choosing posts and dealing them out to experts."""
