"""A study to play in. Its posts and labels are model-written."""
