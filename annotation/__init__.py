"""Studies and people, posts, batches, labels, review, agreement, import, export and jobs."""
