"""The findings: whether their intervals hold, and what a label is worth."""
