"""Conditions on posts that SQLite runs well at any size. It has no statistics to choose a plan by."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, Func, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

MOST_IDS_LISTED = 20_000


def id_among(ids: Sequence[int], column: str = "id") -> Q:
    """Django takes far longer over thousands of parameters than the database does."""
    return Q(**{f"{column}__in": RawSQL(", ".join(str(int(one)) for one in ids), ()) if ids else ()})


def has_a_row_in(rows: QuerySet[Any]) -> Q:
    """Few rows lead to their posts. With many, asking post by post can stop at a full page."""
    ids = list(rows.values_list("post", flat=True)[: MOST_IDS_LISTED + 1])
    return id_among(ids) if len(ids) <= MOST_IDS_LISTED else Q(Exists(rows.filter(post=OuterRef("id"))))


class Unindexed(Func):
    """A column whose index is for sorting. Through it, a wide range is read in scattered pieces."""

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s")
