"""Items, and the patterns made of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse

Operator = Literal["<=", ">", "==", "!="]

SYMBOLS: dict[Operator, str] = {"<=": "≤", ">": ">", "==": "=", "!=": "≠"}
OPPOSITES: dict[Operator, Operator] = {"<=": ">", ">": "<=", "==": "!=", "!=": "=="}


class Item(NamedTuple):
    """One test on one feature, false on a missing value. `Item(*values)` reads it back from JSON."""

    feature: str
    operator: Operator
    value: Any

    @property
    def is_numeric(self) -> bool:
        return self.operator in ("<=", ">")

    def opposite(self) -> Item:
        return Item(self.feature, OPPOSITES[self.operator], self.value)

    def implies(self, other: Item) -> bool:
        """Whether every row that passes this test passes the other one too."""
        if self.feature != other.feature:
            return False
        if self.operator == "==" and other.operator == "!=":
            return self.value != other.value
        if self.operator != other.operator:
            return False
        if self.operator == "<=":
            return self.value <= other.value
        if self.operator == ">":
            return self.value >= other.value
        return self.value == other.value

    def __str__(self) -> str:
        value = f"{self.value:.6g}" if self.is_numeric else self.value
        return f"{self.feature} {SYMBOLS[self.operator]} {value}"


Items = tuple[Item, ...]


@dataclass(frozen=True, slots=True, repr=False)
class Pattern:
    """Items that must all hold, and the share of each class's training rows for which they do."""

    items: Items
    support: dict[Any, float]

    @property
    def label(self) -> Any:
        """The class in which the pattern has most support."""
        return max(self.support, key=self.support.__getitem__)

    def __str__(self) -> str:
        return " and ".join(str(item) for item in self.items)

    def __repr__(self) -> str:
        shares = ", ".join(f"{label}: {share:.3g}" for label, share in self.support.items())
        return f"<{self} → {self.label} (support {shares})>"


def narrow(items: Items, new: Item) -> Items:
    """Add an item to a simplified conjunction, and keep it simplified."""
    related = [item for item in items if item.feature == new.feature]
    if not related:
        return (*items, new)
    if any(item.implies(new) for item in related):
        return items
    redundant = [item for item in related if new.implies(item)]
    return (*[item for item in items if item not in redundant], new)


def simplify(items: Iterable[Item]) -> Items:
    """Drop each item that another one implies. The same rows match."""
    by_feature: dict[str, Items] = {}
    for item in items:
        earlier = by_feature.get(item.feature)
        by_feature[item.feature] = narrow(earlier, item) if earlier else (item,)
    return tuple(chain.from_iterable(by_feature.values()))


def count_support(matches: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Patterns × sorted classes: the share of each class's rows that match, given rows × patterns."""
    membership = np.asarray(y)[:, None] == np.unique(y)
    return (matches.T @ membership.astype(np.float64)) / membership.sum(axis=0)
