"""Writing many rows quickly, without keeping labellers waiting."""

import time
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any

from django.db import connection, models

ROWS_IN_A_STATEMENT = 200


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Several times quicker than `bulk_create`. Call it in a transaction.

    Values go to the database as they are: pass ids for relations, text for JSON, and times through
    `connection.ops.adapt_datetimefield_value`. Fields that are left out get only their `db_default`.
    """
    quote = connection.ops.quote_name
    column_of = {field.name: str(field.column) for field in model._meta.fields}
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(column_of[name]) for name in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # SQLite does much of its work once for each statement, so each takes many rows.
            values, places = list(chain.from_iterable(rows)), f"({', '.join(['%s'] * len(fields))})"
            statements = chunks(values, ROWS_IN_A_STATEMENT * len(fields))
            for length, alike in groupby(statements, len):
                row_places = ", ".join([places] * (length // len(fields)))
                cursor.executemany(f"INSERT INTO {target} VALUES {row_places}", list(alike))


def refresh_statistics(*tables: type[models.Model]) -> None:
    """Or PostgreSQL plans its queries as if many new rows were not there, until it looks by itself."""
    if connection.vendor == "postgresql":
        names = [connection.ops.quote_name(table._meta.db_table) for table in tables]
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(names)}")


def chunks[T](items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def let_others_write() -> None:
    """Call between back-to-back transactions. SQLite has no queue: a waiting writer must find a gap."""
    if connection.vendor == "sqlite":
        time.sleep(0.02)
