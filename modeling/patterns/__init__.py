"""Contrast patterns: what they are, how they are mined, filtered and matched, and how they vote."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so matching does not wait for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
