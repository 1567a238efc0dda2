"""Match many patterns against many rows at once, with one bit for each row."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from modeling.patterns.pattern import Item, Operator

# Small enough that the bits of tens of thousands of items stay in the processor's cache.
CHUNK_ROWS = 1024
WORD_BITS = 64


def column_names(table: Any) -> list[str]:
    """A data frame's own names, or x0, x1, … for an array."""
    if _is_frame(table):
        return [str(name) for name in table.columns]
    return [f"x{index}" for index in range(table.shape[1])]


class Matcher:
    """Finds the rows that match each conjunction of items. Build it once and use it on any table.

    >>> import pandas as pd
    >>> matcher = Matcher([[Item("age", ">", 30), Item("town", "==", "Leeds")]])
    >>> matcher.match(pd.DataFrame({"age": [20, 40], "town": ["Leeds", "Leeds"]})).toarray().tolist()
    [[False], [True]]
    """

    def __init__(self, conjunctions: Sequence[Sequence[Item]]) -> None:
        numbers: dict[Item, int] = {}
        numbered = [[numbers.setdefault(item, len(numbers)) for item in items] for items in conjunctions]
        self._item_count = len(numbers)

        groups: dict[tuple[str, Operator], list[Item]] = defaultdict(list)
        for item in numbers:
            groups[item.feature, item.operator].append(item)
        self._tests = [
            (feature, operator, _values(items), np.array([numbers[item] for item in items]))
            for (feature, operator), items in groups.items()
        ]
        self._features = list(dict.fromkeys(feature for feature, _ in groups))

        # With the longest first, the conjunctions that have an nth item are always the leading ones.
        self._order = np.argsort([-len(items) for items in numbered], kind="stable")
        steps: dict[int, list[int]] = defaultdict(list)
        for index in self._order:
            for position, number in enumerate(numbered[index]):
                steps[position].append(number)
        self._steps = [np.array(step) for step in steps.values()]

    def match(self, table: Any, names: Sequence[str] | None = None) -> sparse.csr_array:
        """Rows × conjunctions, true where every item holds.

        The table is a data frame, an array or a sparse matrix. `names` replaces its `column_names`.
        """
        positions = {name: index for index, name in enumerate(names or column_names(table))}
        if absent := [feature for feature in self._features if feature not in positions]:
            raise ValueError(f"The patterns need columns that the table lacks: {', '.join(absent)}.")
        if table.shape[0] == 0:
            return sparse.csr_array((0, len(self._order)), dtype=bool)

        used = [positions[feature] for feature in self._features]
        if _is_frame(table):
            columns = [table.iloc[:, index].to_numpy() for index in used]
        else:
            table = (sparse.csr_array(table) if sparse.issparse(table) else table)[:, used]

        chunks = []
        for start in range(0, table.shape[0], CHUNK_ROWS):
            rows = slice(start, min(start + CHUNK_ROWS, table.shape[0]))
            if _is_frame(table):
                chunk = [column[rows] for column in columns]
            else:
                chunk = table[rows].T.toarray() if sparse.issparse(table) else table[rows].T
            chunks.append(self._match_chunk(dict(zip(self._features, chunk, strict=True)), rows.stop - start))
        return sparse.vstack(chunks, format="csr")

    def _match_chunk(self, columns: dict[str, np.ndarray], row_count: int) -> sparse.csr_array:
        every_row = _pack(np.ones((1, row_count), dtype=bool))
        item_bits = np.empty((self._item_count, every_row.size), dtype=np.uint64)
        for feature, operator, values, numbers in self._tests:
            test = _test_numeric if operator in ("<=", ">") else _test_nominal
            item_bits[numbers] = test(columns[feature], operator, values)

        bits = np.repeat(every_row, len(self._order), axis=0)
        for step in self._steps:
            bits[: len(step)] &= item_bits.take(step, axis=0)

        # Most words are empty, so only the others are unpacked.
        conjunctions, words = np.nonzero(bits)
        unpacked = np.unpackbits(bits[conjunctions, words].view(np.uint8), bitorder="little")
        found, offsets = np.divmod(np.flatnonzero(unpacked.view(bool)), WORD_BITS)
        cells = (words[found] * WORD_BITS + offsets, self._order[conjunctions[found]])
        return sparse.csr_array((np.ones(len(found), dtype=bool), cells), shape=(row_count, len(bits)))


def _is_frame(table: Any) -> bool:
    return hasattr(table, "iloc")


def _is_known(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind == "f":
        return ~np.isnan(column)
    # Only here, because a model's table is all numbers, and pandas takes a third of a second to import.
    import pandas as pd

    return pd.notna(column)


def _values(items: list[Item]) -> np.ndarray:
    return np.array([item.value for item in items], dtype=np.float64 if items[0].is_numeric else object)


def _pack(flags: np.ndarray) -> np.ndarray:
    """Tests × rows of booleans, as tests × words."""
    padded = np.zeros((len(flags), flags.shape[1] + -flags.shape[1] % WORD_BITS), dtype=bool)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


def _test_nominal(column: np.ndarray, operator: Operator, values: np.ndarray) -> np.ndarray:
    known = _is_known(column)
    equal = np.zeros((len(values), len(column)), dtype=bool)
    equal[:, known] = values[:, None] == column[known]
    return _pack(equal if operator == "==" else known & ~equal)


def _test_numeric(column: np.ndarray, operator: Operator, thresholds: np.ndarray) -> np.ndarray:
    """Sort the column once, so that each threshold costs a search and not a pass over the rows."""
    known = np.flatnonzero(_is_known(column))
    values = column[known].astype(np.float64)
    order = np.argsort(values)
    words, offsets = np.divmod(known[order], WORD_BITS)

    # smallest[n] holds the rows with the n smallest values.
    smallest = np.zeros((len(known) + 1, -(-len(column) // WORD_BITS)), dtype=np.uint64)
    smallest[np.arange(1, len(known) + 1), words] = np.uint64(1) << offsets.astype(np.uint64)
    np.bitwise_or.accumulate(smallest, axis=0, out=smallest)

    at_most = smallest.take(np.searchsorted(values[order], thresholds, side="right"), axis=0)
    return at_most if operator == "<=" else at_most ^ smallest[-1]
