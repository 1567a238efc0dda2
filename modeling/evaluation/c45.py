"""Quinlan's C4.5 decision tree, for numeric features."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import betaincinv
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from modeling.evaluation.c45_splits import Entries, Split, best_split

CONFIDENCE = 0.25
# Quinlan prefers a leaf even when its estimate is this many errors worse.
LEAF_ALLOWANCE = 0.1


@dataclass
class Node:
    """The training weight of each class here. With a split, the children are `below` and the next node."""

    totals: np.ndarray
    split: Split | None = None
    below: int = 0


class C45(ClassifierMixin, BaseEstimator):
    """Splits by gain ratio, then replaces each subtree whose pessimistic error is no lower than a leaf's.

    Sample weights are relative: they are scaled to a mean of one, so boosting can pass shares.
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: np.ndarray | None = None) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csc", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        weights = np.zeros((len(self.classes_), len(y)))
        weights[y, np.arange(len(y))] = 1 if sample_weight is None else sample_weight / np.mean(sample_weight)

        self.offsets_ = np.minimum(sparse.csc_array(X).min(axis=0).toarray(), 0)
        self.nodes_ = _grow(self._shifted(X), weights)
        _prune(self.nodes_)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = self._shifted(validate_data(self, X, accept_sparse="csc", dtype=np.float64, reset=False))
        shares = np.empty((table.shape[0], len(self.classes_)))
        pending = [(0, np.arange(table.shape[0]))]
        while pending:
            index, rows = pending.pop()
            node = self.nodes_[index]
            if node.split is None:
                shares[rows] = node.totals / node.totals.sum()
            elif len(rows):
                is_above = _is_above(table, node.split)[rows]
                pending += [(node.below, rows[~is_above]), (node.below + 1, rows[is_above])]
        return shares

    def predict(self, X: Any) -> np.ndarray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _shifted(self, X: Any) -> sparse.csc_array:
        """Move negative columns up, because the search for splits takes zero as the lowest value."""
        if self.offsets_.any():
            X = (X.toarray() if sparse.issparse(X) else X) - self.offsets_
        return sparse.csc_array(X)


def _is_above(table: sparse.csc_array, split: Split) -> np.ndarray:
    column = slice(table.indptr[split.feature], table.indptr[split.feature + 1])
    is_above = np.zeros(table.shape[0], dtype=bool)
    is_above[table.indices[column]] = table.data[column] > split.threshold
    return is_above


def _grow(table: sparse.csc_array, weights: np.ndarray) -> list[Node]:
    """Children come after their parents. There is no recursion, as trees on words grow very deep."""
    nodes = [Node(weights.sum(axis=1))]
    pending = [(nodes[0], np.arange(table.shape[0]), Entries.of(table))]
    while pending:
        node, rows, entries = pending.pop()
        node.split = best_split(entries, weights, node.totals)
        if node.split is None:
            continue
        node.below = len(nodes)
        is_above = _is_above(table, node.split)
        for side in (~is_above, is_above):
            child_rows = rows[side[rows]]
            nodes.append(Node(weights.take(child_rows, axis=1).sum(axis=1)))
            pending.append((nodes[-1], child_rows, entries.where(side[entries.rows])))
    return nodes


def pessimistic_errors(totals: np.ndarray) -> np.ndarray:
    """For leaves × class weights, the errors at the upper confidence limit of each leaf's error rate."""
    sizes, correct = totals.sum(axis=1), totals.max(axis=1)
    return sizes * betaincinv(sizes - correct + 1, correct, 1 - CONFIDENCE)


def _prune(nodes: list[Node]) -> None:
    errors = pessimistic_errors(np.array([node.totals for node in nodes]))
    for index, node in reversed(list(enumerate(nodes))):
        if node.split is None:
            continue
        subtree_errors = errors[node.below] + errors[node.below + 1]
        if errors[index] <= subtree_errors + LEAF_ALLOWANCE:
            node.split = None
        else:
            errors[index] = subtree_errors
