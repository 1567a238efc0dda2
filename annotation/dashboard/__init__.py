"""Where a study stands: its progress, its backlog and how each expert is doing."""
