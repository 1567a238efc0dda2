"""A Parquet file, with one row group for each chunk of posts."""

import io
from collections.abc import Iterator
from datetime import datetime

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
            columns = [pa.array(cells) for cells in zip(*rows, strict=True)]
            writer.write_batch(pa.record_batch(columns, names=schema.names).cast(schema))
            yield written.getvalue()
            # The writer counts its own position, so the buffer can start again.
            written.seek(0)
            written.truncate()
    yield written.getvalue()
