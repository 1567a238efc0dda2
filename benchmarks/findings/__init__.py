"""The findings: whether their intervals hold, and how fast they open."""
