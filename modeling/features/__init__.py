"""What is read from a post before any label is known: its words, scores, stance and embedding."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so the web process reads `names` without NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
