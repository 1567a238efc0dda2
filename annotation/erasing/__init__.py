"""Erasing the text of posts, for deletion requests."""
