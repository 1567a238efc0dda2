"""Contrast patterns: what they are, how they are mined, filtered and matched, and how they vote."""

from modeling.patterns.filters import filter_patterns
from modeling.patterns.matching import Matcher
from modeling.patterns.pattern import Item, Pattern, count_support, simplify
from modeling.patterns.pbc4cip import PBC4cip, vote_weights
from modeling.patterns.trees import tree_paths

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
