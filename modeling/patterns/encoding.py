"""Turn a table with nominal columns and gaps into the numbers that scikit-learn's trees take."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from scipy import sparse
from sklearn.utils import check_array

from modeling.patterns.matching import column_names
from modeling.patterns.pattern import Item
from modeling.patterns.trees import round_up_to_float32

MAX_NOMINAL_VALUES = 1000


def describe_columns(table: Any) -> list[str | Item]:
    """The columns of the encoded table: a name for a numeric feature, and an item for each nominal value."""
    names = column_names(table)
    if not isinstance(table, pd.DataFrame):
        return list(names)
    columns: list[str | Item] = []
    for name, (_, column) in zip(names, table.items(), strict=True):
        if column.dtype.kind in "mM":
            raise ValueError(
                f"Column {name!r} holds dates or durations. Convert it to numbers or leave it out."
            )
        if is_numeric_dtype(column) and not is_bool_dtype(column):
            columns.append(name)
        else:
            columns += [Item(name, "==", value) for value in _values_to_test(name, column)]
    return columns


def _values_to_test(name: str, column: pd.Series) -> list[Any]:
    values = sorted(column.dropna().drop_duplicates().tolist(), key=str)
    if len(values) > MAX_NOMINAL_VALUES:
        raise ValueError(
            f"Column {name!r} is not numeric and has {len(values):,} different values, "
            f"more than the limit of {MAX_NOMINAL_VALUES:,}. Convert it to numbers or leave it out."
        )
    # Of two values, testing one is enough. An empty column keeps its place, with a test that never holds.
    return values[1:] if len(values) == 2 else values or [None]


def encode(table: Any, names: list[str], columns: list[str | Item]) -> Any:
    """The table as float32, dense or CSR, with NaN wherever the value behind a column is missing."""
    if not all(isinstance(column, str) for column in columns):
        frame = pd.DataFrame(table.toarray() if sparse.issparse(table) else table).set_axis(names, axis=1)
        table = np.column_stack([_encode_column(frame, column) for column in columns])
    numbers = check_array(
        table,
        accept_sparse="csr",
        accept_large_sparse=False,
        dtype=[np.float64, np.float32],
        ensure_all_finite="allow-nan",
        input_name="X",
    )
    if not sparse.issparse(numbers):
        return round_up_to_float32(numbers)
    numbers = sparse.csr_array(numbers, copy=True)
    numbers.sum_duplicates()
    numbers.data = round_up_to_float32(numbers.data)
    return numbers


def _encode_column(frame: pd.DataFrame, column: str | Item) -> np.ndarray:
    if isinstance(column, str):
        return frame[column].to_numpy(dtype=np.float64, na_value=np.nan)
    values = frame[column.feature]
    return np.where(values.isna(), np.nan, values.isin([column.value]))


def find_gaps(encoded: Any) -> sparse.csr_array:
    """True where the encoded table has a missing value."""
    if not sparse.issparse(encoded):
        return sparse.csr_array(np.isnan(encoded))
    gaps = sparse.csr_array(
        (np.isnan(encoded.data), encoded.indices, encoded.indptr), encoded.shape, copy=True
    )
    gaps.eliminate_zeros()
    return gaps
