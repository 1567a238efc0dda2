"""A Parquet file, sent one row group at a time."""

import io
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from annotation.exporting.flat import FlatTable
from annotation.exporting.table import Table

ROWS_IN_A_GROUP = 2000


def write_parquet(table: Table) -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        datetime: pa.timestamp("us", "UTC"),
    }
    flat = FlatTable(table)
    schema = pa.schema([(name, types[kind]) for name, kind in flat.columns.items()])
    written = io.BytesIO()
    with ParquetWriter(written, schema) as writer:
        rows = flat.filled_cells()
        while group := list(islice(rows, ROWS_IN_A_GROUP)):
            filled: dict[str, list[Any]] = defaultdict(([None] * len(group)).copy)
            for place, cells in enumerate(group):
                for name, cell in cells.items():
                    filled[name][place] = cell
            empty = {kind: pa.nulls(len(group), kind) for kind in types.values()}
            columns = [
                pa.array(filled.pop(name)).cast(kind) if name in filled else empty[kind]
                for name, kind in zip(schema.names, schema.types, strict=True)
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))
            yield written.getvalue()
            # The writer counts its own position, so the buffer can start again.
            written.seek(0)
            written.truncate()
    yield written.getvalue()
