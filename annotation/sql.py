"""Plain SQL, for the few statements that the ORM takes longer to build than the database to run."""

from collections.abc import Sized
from typing import Any

from django.db import connection


def run_sql(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def one_of(values: Sized) -> str:
    """The placeholders of an IN list."""
    return f"IN ({', '.join(['%s'] * len(values))})"
