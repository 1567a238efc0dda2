"""Mine patterns with a random forest, and use its trees to match them quickly."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer

from modeling.patterns.encoding import describe_columns, encode, find_gaps
from modeling.patterns.matching import column_names
from modeling.patterns.pattern import Item
from modeling.patterns.trees import tree_paths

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

        paths = [tree_paths(tree, self._columns) for tree in self._trees]
        self.conjunctions = [items for leaves in paths for items in leaves.values()]
        self._places = np.array(
            [(tree, node) for tree, leaves in enumerate(paths) for node in leaves], dtype=int
        ).reshape(-1, 2)

    def keep(self, indices: np.ndarray) -> None:
        """Forget all conjunctions but these."""
        self.conjunctions = [self.conjunctions[index] for index in indices]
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

        gaps = find_gaps(encoded)
        rows_with_gaps = np.flatnonzero(np.diff(gaps.indptr))
        gaps = gaps[rows_with_gaps]
        reached = np.empty((encoded.shape[0], len(self._trees)), dtype=int)
        for index, tree in enumerate(self._trees):
            reached[:, index] = conjunction_at[index, tree.apply(encoded, check_input=False)]
        if len(rows_with_gaps):
            tested = self._tested_columns()
            for leaves in reached.T:
                blocked = tested[leaves[rows_with_gaps]].multiply(gaps).sum(axis=1) > 0
                leaves[rows_with_gaps[blocked]] = NO_PATTERN

        found = reached != NO_PATTERN
        row_starts = np.concatenate([[0], np.cumsum(found.sum(axis=1))])
        return sparse.csr_array(
            (np.ones(row_starts[-1], dtype=bool), reached[found], row_starts),
            shape=(len(reached), len(self.conjunctions)),
        )

    def _tested_columns(self) -> sparse.csr_array:
        """Conjunctions × encoded columns, with an empty last row for NO_PATTERN.

        A nominal feature's columns all have the same gaps, so any one of them stands for it.
        """
        positions = {
            column.feature if isinstance(column, Item) else column: position
            for position, column in enumerate(self._columns)
        }
        tested = [positions[item.feature] for items in self.conjunctions for item in items]
        row_starts = np.cumsum([0, *map(len, self.conjunctions), 0])
        return sparse.csr_array(
            (np.ones(len(tested), dtype=bool), tested, row_starts),
            shape=(len(self.conjunctions) + 1, len(self._columns)),
        )
