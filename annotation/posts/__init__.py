"""A post: its state, its explanation, its history, and finding it."""
