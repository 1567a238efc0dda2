"""A Parquet file, with one row group for each chunk of posts."""

import io
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from annotation.exporting.flat import FlatTable
from annotation.exporting.table import Table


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
        for rows in flat.chunks():
            filled: dict[str, dict[int, Any]] = defaultdict(dict)
            for place, cells in enumerate(rows):
                for name, cell in cells.items():
                    filled[name][place] = cell
            empty = {kind: pa.nulls(len(rows), kind) for kind in types.values()}
            columns = [
                pa.array(map(filled[name].get, range(len(rows))), kind) if name in filled else empty[kind]
                for name, kind in zip(schema.names, schema.types, strict=True)
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))
            yield written.getvalue()
            # The writer counts its own position, so the buffer can start again.
            written.seek(0)
            written.truncate()
    yield written.getvalue()
