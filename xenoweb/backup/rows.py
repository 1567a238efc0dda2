"""A table as JSON Lines that mean the same to SQLite and PostgreSQL.

Rows go through the driver one at a time. That is several times quicker than model instances, and
memory stays bounded even where each row holds a megabyte.
"""

import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from io import BufferedReader
from typing import IO, Any, cast
from uuid import UUID
from zipfile import ZipExtFile, ZipFile

import orjson
from django.db import connection
from django.db.models import QuerySet

from annotation.bulk import insert_rows
from xenoweb.backup.manifest import rows_file
from xenoweb.backup.schema import SECRET_COLUMNS, Table, columns_of

Conversions = Mapping[str, Callable[[Any], Any]]

# By kind of field. Other kinds need none; a JSON field travels as its text.
TO_FILE: Conversions = {
    "BinaryField": lambda value: b64encode(value).decode(),
    "FloatField": lambda value: value if math.isfinite(value) else str(value),
}
FROM_FILE: Conversions = {
    "BinaryField": b64decode,
    "FloatField": float,
    "DateTimeField": lambda text: connection.ops.adapt_datetimefield_value(datetime.fromisoformat(text)),
    "UUIDField": lambda text: UUID(text).hex,
}
# SQLite's times are in UTC, and do not say so.
LINE_OPTIONS = orjson.OPT_NAIVE_UTC | orjson.OPT_APPEND_NEWLINE
BATCH_BYTES = 2**20


def dump_table(table: Table, file: IO[bytes], only: QuerySet[Any] | None, fixed: Mapping[str, Any]) -> None:
    """With `only`, just those rows. The `fixed` columns get that value in place of their own."""
    if only is not None and only.query.is_empty():
        return
    quote = connection.ops.quote_name
    name, key = table._meta.db_table, quote(str(table._meta.pk.column))
    fixed = {column: "" for owner, column in SECRET_COLUMNS if owner == name} | dict(fixed)
    columns = ["%s" if column in fixed else quote(column) for column in columns_of(table)]
    values = [fixed[column] for column in columns_of(table) if column in fixed]
    query = f"SELECT {', '.join(columns)} FROM {quote(name)}"
    if only is not None:
        keys, more_values = only.order_by().values("pk").query.sql_with_params()
        query, values = f"{query} WHERE {key} IN ({keys})", [*values, *more_values]
    with connection.cursor() as cursor, connection.wrap_database_errors:
        read = cursor.stream if connection.vendor == "postgresql" else cursor.execute
        rows = read(f"{query} ORDER BY {key}", values)
        # A stream that is left open, when the disk fills, would hold the connection for ever.
        with closing(rows):
            for row in converted(rows, kinds_of(table), TO_FILE):
                file.write(orjson.dumps(row, option=LINE_OPTIONS))


def load_table(archive: ZipFile, table: Table, columns: Sequence[str]) -> None:
    names = {field.column: field.name for field in table._meta.local_concrete_fields}
    for rows in batches_in(archive, table, columns):
        insert_rows(table, [names[column] for column in columns], rows)


def batches_in(archive: ZipFile, table: Table, columns: Sequence[str]) -> Iterator[list[list[Any]]]:
    kinds = dict(zip(columns_of(table), kinds_of(table), strict=True))
    # The archive finds line ends slowly by itself.
    with BufferedReader(cast(ZipExtFile, archive.open(rows_file(table._meta.db_table)))) as file:
        while lines := file.readlines(BATCH_BYTES):
            yield list(converted(map(orjson.loads, lines), [kinds[column] for column in columns], FROM_FILE))


def kinds_of(table: Table) -> list[str]:
    return [field.get_internal_type() for field in table._meta.local_concrete_fields]


def converted(
    rows: Iterable[Sequence[Any]], kinds: list[str], conversions: Conversions
) -> Iterator[list[Any]]:
    needed = [(place, conversions[kind]) for place, kind in enumerate(kinds) if kind in conversions]
    for row in map(list, rows):
        for place, convert in needed:
            if row[place] is not None:
                row[place] = convert(row[place])
        yield row
