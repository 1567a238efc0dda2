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

from xenoweb.backup.schema import Table, columns_of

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


def dump_table(table: Table, file: IO[bytes]) -> None:
    name, columns = quoted(table, columns_of(table))
    query = f"SELECT {columns} FROM {name} ORDER BY {connection.ops.quote_name(table._meta.pk.column)}"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        rows = cursor.stream(query) if connection.vendor == "postgresql" else cursor.execute(query)
        # A stream that is left open, when the disk fills, would hold the connection for ever.
        with closing(rows):
            for row in converted(rows, kinds_of(table), TO_FILE):
                file.write(orjson.dumps(row, option=LINE_OPTIONS))


def load_table(table: Table, columns: Sequence[str], lines: Iterable[bytes]) -> None:
    kinds = dict(zip(columns_of(table), kinds_of(table), strict=True))
    rows = converted(map(orjson.loads, lines), [kinds[column] for column in columns], FROM_FILE)
    name, names = quoted(table, columns)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {name} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            places = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {name} ({names}) VALUES ({places})", rows)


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


def quoted(table: Table, columns: Sequence[str]) -> tuple[str, str]:
    quote = connection.ops.quote_name
    return quote(table._meta.db_table), ", ".join(map(quote, columns))
