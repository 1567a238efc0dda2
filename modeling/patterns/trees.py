"""Read conjunctions of items off a fitted scikit-learn tree."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import BaseDecisionTree

from modeling.patterns.pattern import Item, Items, narrow

LEAF = -1
FLOAT32_MAX = float(np.finfo(np.float32).max)


def round_up_to_float32(values: np.ndarray) -> np.ndarray:
    """Round so that `value <= threshold` keeps its truth for every float32 threshold.

    scikit-learn's trees work in float32. Rounding to the nearest one would carry a value that lies just
    above a threshold onto it, and the tree would then disagree with its own patterns.
    """
    clipped = np.clip(values, -FLOAT32_MAX, FLOAT32_MAX)
    rounded = clipped.astype(np.float32)
    return np.nextafter(rounded, np.float32(np.inf), out=rounded, where=rounded < clipped)


def tree_paths(
    tree: BaseDecisionTree, columns: Sequence[str | Item], *, every_node: bool = False
) -> dict[int, Items]:
    """The simplified tests on the way to each leaf, or to every node, by node number. The root has none.

    `columns` describes the table that the tree was fitted on: a name for a numeric column, and for a
    column of zeros and ones the item that holds where it is one.
    """
    lefts = tree.tree_.children_left.tolist()
    rights = tree.tree_.children_right.tolist()
    features = tree.tree_.feature.tolist()
    # Rounded down, a threshold still splits float32 values as the tree does.
    thresholds = (-round_up_to_float32(-tree.tree_.threshold)).tolist()

    paths: dict[int, Items] = {}
    pending: list[tuple[int, Items]] = [(0, ())]
    while pending:
        node, items = pending.pop()
        is_leaf = lefts[node] == LEAF
        if items and (is_leaf or every_node):
            paths[node] = items
        if not is_leaf:
            column = columns[features[node]]
            right = column if isinstance(column, Item) else Item(column, ">", thresholds[node])
            pending.append((rights[node], narrow(items, right)))
            pending.append((lefts[node], narrow(items, right.opposite())))
    return paths
