from .filters import filter_patterns
from .matching import Matcher
from .pattern import Item, Pattern, count_support, simplify
from .pbc4cip import PBC4cip, vote_weights
from .trees import tree_paths

__all__ = [
    "Item",
    "Matcher",
    "PBC4cip",
    "Pattern",
    "count_support",
    "filter_patterns",
    "simplify",
    "tree_paths",
    "vote_weights",
]
