"""A post's fields in queries."""

import re
from typing import Any

from django.db import connection
from django.db.models import Func, Q, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact, IContains

# What JSON spells the same way, whichever program wrote it.
NEVER_ESCAPED = re.compile(r"[A-Za-z0-9 _.:-]+")


class FieldValue(Func):
    """The text of one field, or null. Django's own lookups take a name such as "2024" for a list's index."""

    output_field = TextField()

    def __init__(self, name: str, column: str = "fields") -> None:
        super().__init__(column)
        self.field_name = name

    def as_postgresql(self, compiler: Any, connection: Any, **_: Any) -> Any:
        column, values = compiler.compile(self.source_expressions[0])
        return f"({column} ->> %s::text)", (*values, self.field_name)

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        column, values = compiler.compile(self.source_expressions[0])
        if NEVER_ESCAPED.fullmatch(self.field_name):
            return f"json_extract({column}, %s)", (*values, f'$."{self.field_name}"')
        # A path is compared with the name as it was spelled, which for "país" may be "pa\u00eds".
        return f"(SELECT value FROM json_each({column}) WHERE key = %s)", (*values, self.field_name)


def field_is(name: str, value: str) -> Q:
    exactly = Q(Exact(FieldValue(name), value))
    plain_part = max(NEVER_ESCAPED.findall(value), key=len, default="")
    if connection.vendor == "sqlite" and plain_part:
        # SQLite stores JSON as text, and looks through that several times faster than it parses it.
        return Q(IContains(Cast("fields", TextField()), plain_part[:100])) & exactly
    return exactly
