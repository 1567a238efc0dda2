"""A table as JSON Lines that mean the same to SQLite and PostgreSQL.

Rows go through the driver one at a time. That is several times quicker than model instances, and
memory stays bounded even where each row holds a megabyte.
"""

import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from typing import IO, Any
from uuid import UUID

import orjson
from django.db import connection

from annotation.bulk import insert_rows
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


def dump_table(table: Table, file: IO[bytes]) -> None:
    quote = connection.ops.quote_name
    name = table._meta.db_table
    columns = ["''" if (name, column) in SECRET_COLUMNS else quote(column) for column in columns_of(table)]
    query = f"SELECT {', '.join(columns)} FROM {quote(name)} ORDER BY {quote(str(table._meta.pk.column))}"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        rows = cursor.stream(query) if connection.vendor == "postgresql" else cursor.execute(query)
        # A stream that is left open, when the disk fills, would hold the connection for ever.
        with closing(rows):
            for row in converted(rows, kinds_of(table), TO_FILE):
                file.write(orjson.dumps(row, option=LINE_OPTIONS))


def load_table(table: Table, columns: Sequence[str], file: IO[bytes]) -> None:
    by_column = {field.column: field for field in table._meta.local_concrete_fields}
    names = [by_column[column].name for column in columns]
    kinds = [by_column[column].get_internal_type() for column in columns]
    while lines := file.readlines(BATCH_BYTES):
        insert_rows(table, names, converted(map(orjson.loads, lines), kinds, FROM_FILE))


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
