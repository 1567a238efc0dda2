"""Mine patterns with a random forest, and use its trees to match them quickly."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.tree import BaseDecisionTree

from modeling.patterns.encoding import describe_columns, encode, find_gaps
from modeling.patterns.matching import column_names
from modeling.patterns.pattern import Items
from modeling.patterns.trees import LEAF, tree_paths

NO_PATTERN = -1


class PatternForest:
    """The Random Forest Miner: one conjunction for each leaf of unpruned trees that all see every row."""

    def __init__(self, table: Any, y: np.ndarray, n_trees: int, max_depth: int | None, seed: Any) -> None:
        self._names = column_names(table)
        self._columns = describe_columns(table)
        encoded = encode(table, self._names, self._columns)
        if find_gaps(encoded).nnz:
            # The medians only help to place the cuts. They never make a row match.
            encoded = SimpleImputer(strategy="median", keep_empty_features=True).fit_transform(encoded)
        forest = RandomForestClassifier(
            n_estimators=n_trees,
            criterion="entropy",
            max_depth=max_depth,
            min_samples_split=3,
            max_features=int(np.log2(len(self._columns))) + 1,
            bootstrap=False,
            random_state=seed,
        )
        self._trees = forest.fit(encoded, y).estimators_

        # Each conjunction's tree and node. A tree that is only a root tests nothing, so it gives none.
        is_leaf = [tree.tree_.children_left == LEAF for tree in self._trees]
        places = [
            (tree, node) for tree, flags in enumerate(is_leaf) for node in np.flatnonzero(flags) if node
        ]
        self._places = np.array(places, dtype=int).reshape(-1, 2)

    def conjunctions(self) -> list[Items]:
        paths = [tree_paths(tree, self._columns) for tree in self._trees]
        return [paths[tree][node] for tree, node in self._places.tolist()]

    def keep(self, indices: np.ndarray | list[int]) -> None:
        """Forget all conjunctions but these."""
        self._places = self._places[indices]

    def match(self, table: Any) -> sparse.csr_array:
        """Rows × conjunctions, exactly as a Matcher would find them.

        A tree's leaves exclude each other, so a row can match only the one it falls into. It does, unless
        it lacks a value that is tested on the way.
        """
        encoded = encode(table, self._names, self._columns)
        most_nodes = max(tree.tree_.node_count for tree in self._trees)
        conjunction_at = np.full((len(self._trees), most_nodes), NO_PATTERN)
        conjunction_at[self._places[:, 0], self._places[:, 1]] = np.arange(len(self._places))

        reached = np.empty((encoded.shape[0], len(self._trees)), dtype=int)
        for index, tree in enumerate(self._trees):
            reached[:, index] = conjunction_at[index, tree.apply(encoded, check_input=False)]
        gaps = find_gaps(encoded)
        if gaps.nnz:
            for index, tree in enumerate(self._trees):
                reached[_meets_a_gap(tree, encoded, gaps), index] = NO_PATTERN

        found = reached != NO_PATTERN
        row_starts = np.concatenate([[0], np.cumsum(found.sum(axis=1))])
        return sparse.csr_array(
            (np.ones(row_starts[-1], dtype=bool), reached[found], row_starts),
            shape=(len(reached), len(self._places)),
        )


def _meets_a_gap(tree: BaseDecisionTree, encoded: Any, gaps: sparse.csr_array) -> np.ndarray:
    """For each row, whether a node on its way through the tree tests a value that it lacks."""
    inner = np.flatnonzero(tree.tree_.children_left != LEAF)
    column_of_node = sparse.csr_array(
        (np.ones(len(inner)), (inner, tree.tree_.feature[inner])),
        shape=(tree.tree_.node_count, gaps.shape[1]),
    )
    tested = tree.decision_path(encoded, check_input=False) @ column_of_node
    return gaps.multiply(tested).sum(axis=1) > 0
