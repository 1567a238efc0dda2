"""The paper's filters: no duplicates, only general patterns, and those of highest support."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from modeling.patterns.matching import Matcher
from modeling.patterns.pattern import Item, Items, Pattern, simplify


def filter_patterns(
    patterns: Sequence[Pattern],
    *,
    general_only: bool = True,
    min_support: float = 0.0,
    max_patterns: int | None = None,
) -> list[int]:
    """Indices of the patterns to keep, in order. Each rule applies within a class.

    `general_only` removes duplicates, and each pattern that implies a more general one. Of the rest, at most
    `max_patterns` of each class stay, those of highest support, and none below `min_support`.
    """
    by_class: dict[Any, list[int]] = defaultdict(list)
    for index, pattern in enumerate(patterns):
        if pattern.support[pattern.label] >= min_support:
            by_class[pattern.label].append(index)

    kept = []
    for indices in by_class.values():
        if general_only:
            general = most_general([patterns[index].items for index in indices])
            indices = [indices[position] for position in general]
        indices.sort(key=lambda index: -max(patterns[index].support.values()))
        kept += indices[:max_patterns]
    return sorted(kept)


def most_general(conjunctions: Sequence[Items]) -> list[int]:
    """Indices of the conjunctions that imply no other. Of duplicates, the first stays."""
    first_seen: dict[frozenset[Item], int] = {}
    for index, items in enumerate(conjunctions):
        first_seen.setdefault(frozenset(simplify(items)), index)
    implied_counts = _implications(list(first_seen)).sum(axis=1)
    return [index for index, count in zip(first_seen.values(), implied_counts, strict=True) if count == 1]


def _implications(conjunctions: list[frozenset[Item]]) -> sparse.csr_array:
    """True at (p, q) when p implies q, itself included.

    This is matching in disguise. Each conjunction becomes a row that says how strict it is on each scale,
    and it implies those conjunctions whose items ask for no more than that.
    """
    items = set().union(*conjunctions)
    places, scale_count = _place_on_scales(items)
    exclusions = [item for item in items if item.operator == "!="]
    implied = {
        item: [item, *filter(item.implies, exclusions)] if item.operator == "==" else [item] for item in items
    }

    strictness: dict[tuple[int, int], int] = {}
    for row, conjunction in enumerate(conjunctions):
        for item in conjunction:
            for consequence in implied[item]:
                scale, level = places[consequence]
                strictness[row, scale] = level
    cells = np.array(list(strictness), dtype=int).reshape(-1, 2).T
    table = sparse.csr_array((list(strictness.values()), cells), shape=(len(conjunctions), scale_count))

    demands = {item: Item(f"x{scale}", ">", level - 1) for item, (scale, level) in places.items()}
    return Matcher([[demands[item] for item in conjunction] for conjunction in conjunctions]).match(table)


def _place_on_scales(items: set[Item]) -> tuple[dict[Item, tuple[int, int]], int]:
    """Each item's scale and level, from 1 for the loosest, and the number of scales.

    A feature's upper bounds share a scale, and so do its lower bounds. A nominal item has its own.
    """
    scales: dict[tuple, list[Item]] = defaultdict(list)
    for item in items:
        scales[(item.feature, item.operator) if item.is_numeric else item].append(item)
    places = {}
    for scale, members in enumerate(scales.values()):
        members.sort(key=lambda item: item.value, reverse=members[0].operator == "<=")
        for level, item in enumerate(members, start=1):
            places[item] = (scale, level)
    return places, len(scales)
