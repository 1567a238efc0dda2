"""A study's own questions, beside “is it xenophobic?”."""
