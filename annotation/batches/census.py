"""A study's posts as arrays, in order of id. A post is then a position in them.

Reading one column of a million posts takes seconds, so a large study's columns are stored once read.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, QuerySet, TextField
from django.db.models.functions import Coalesce, Lower
from django.utils import timezone

from annotation.batches.frame import Array, levels_of
from annotation.batches.upkeep import OWN_COLUMNS, PERIODS, STORED_FROM, erased_posts, stamp_of
from annotation.errors import Refused
from annotation.jobs import runner
from annotation.models import Job, StoredColumn, Study, Suggestion
from annotation.posts.fields import FieldValue
from annotation.posts.filters import FIELD_PREFIX, PostFilter
from annotation.posts.identity import digest

MAX_GROUPS = 1000
OTHER_VALUES = "(all other values)"
# Later fields are read when somebody first asks for them.
FIELDS_PREPARED = 12


class Column(NamedTuple):
    values: Array
    # What the values stand for, where they are codes.
    names: list[str]


@dataclass(frozen=True)
class Grouping:
    """Each post's place in `names`. The name of the posts that have no value is empty."""

    groups: Array
    names: list[str]


class JoinedIds(Aggregate):
    """One text crosses from the database several times faster than a row for each id."""

    template = "group_concat(%(expressions)s)"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **options: Any) -> Any:
        return self.as_sql(compiler, connection, template="string_agg(%(expressions)s::text, ',')", **options)


class Census:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.erased_ids = list(erased_posts(study).values_list("id", flat=True))
        self.stamp = stamp_of(study, len(self.erased_ids))
        self.posts = PostFilter().posts(study)
        self.groupings: dict[str, Grouping] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def ids(self) -> Array:
        def read() -> Column:
            ids = np.sort(numbers_in(self.posts.aggregate(ids=JoinedIds("id"))["ids"]))
            return Column(np.diff(ids, prepend=0), [])

        return np.cumsum(self.stored("id", np.int64, read).values)

    def positions(self, ids: Any) -> Array:
        """-1 for a post that came or went while the study was being read."""
        found = np.searchsorted(self.ids, ids)
        return np.where(self.ids.take(found, mode="clip") == ids, found, -1) if len(self) else found - 1

    def marked(self, ids: Any) -> Array:
        marks = np.zeros(len(self) + 1, bool)
        marks[self.positions(np.sort(ids))] = True
        return marks[:-1]

    def among(self, rows: QuerySet[Any], column: str = "id") -> Array:
        """Whether each post's id is in this column of the rows."""
        return self.marked(numbers_in(rows.aggregate(ids=JoinedIds(column))["ids"]))

    def passing(self, post_filter: PostFilter) -> Array:
        return self.among(post_filter.posts(self.study)) if post_filter else np.ones(len(self), bool)

    @cached_property
    def erased(self) -> Array:
        return self.marked(self.erased_ids)

    @cached_property
    def units(self) -> Array:
        """The position of the first post with the same fingerprint. An erased post is like no other."""

        def read() -> Column:
            fingerprints = self.aligned(self.rows("fingerprint"), np.int64, 0)
            kept = np.flatnonzero(~self.erased)
            _, first, unit = np.unique(fingerprints[kept], return_index=True, return_inverse=True)
            distances = np.zeros(len(self), np.int32)
            distances[kept] = kept - kept[first][unit]
            return Column(distances, [])

        return np.arange(len(self)) - self.stored("unit", np.int32, read).values

    @cached_property
    def days(self) -> Array:
        """As ordinals, in the site's time zone. 0 for a post without a date."""

        def read() -> Column:
            zone = timezone.get_current_timezone()
            rows = ((post, at.astimezone(zone).toordinal()) for post, at in self.rows("posted_at") if at)
            return Column(self.aligned(rows, np.int32, 0), [])

        return self.stored("day", np.int32, read).values

    @cached_property
    def levels(self) -> Array:
        """The active model's scores. For a post that it learned from, the score of one that did not."""

        def read() -> Column:
            opinions = Suggestion.objects.of(self.study).exclude(score=None)
            rows = opinions.values_list("post", Coalesce("held_out_score", "score")).iterator(10_000)
            return Column(levels_of(self.aligned(rows, np.float64, np.nan)), [])

        if not self.study.model_version:
            return np.zeros(len(self), np.uint8)
        return self.stored(
            "score", np.uint8, read, self.study.model_version, self.study.scored_through
        ).values

    def grouping(self, by: str) -> Grouping:
        """By week, month, platform, language or field. "field.month" is a field that is called "month"."""
        if by not in self.groupings:
            self.groupings[by] = self.read_grouping(by)
        return self.groupings[by]

    def read_grouping(self, by: str) -> Grouping:
        if not by:
            return Grouping(np.zeros(len(self), np.int32), [""])
        if by in PERIODS:
            return self.periods(by)
        name = by.removeprefix(FIELD_PREFIX)
        if by in OWN_COLUMNS:
            return Grouping(*self.stored(by, np.int32, lambda: self.coded(Lower(by))))
        if name in self.study.field_names:
            return Grouping(*self.stored(FIELD_PREFIX + name, np.int32, lambda: self.coded(FieldValue(name))))
        known = ", ".join([*PERIODS, *OWN_COLUMNS, *self.study.field_names])
        raise Refused(f"The posts cannot be grouped by “{by}”. Choose one of: {known}.")

    def periods(self, length: str) -> Grouping:
        """A week is named by its Monday, as "2024-03-04", and a month as "2024-03"."""

        def period(day: int) -> str:
            if length == "week":
                return date.fromordinal(day - (day - 1) % 7).isoformat()
            return date.fromordinal(day).isoformat()[:7]

        days = np.flatnonzero(np.bincount(self.days, minlength=1))
        names, places = np.unique([period(day) if day else "" for day in days.tolist()], return_inverse=True)
        place_of_day = np.zeros(days.max(initial=0) + 1, np.int32)
        place_of_day[days] = places
        return Grouping(place_of_day[self.days], names.tolist())

    def coded(self, expression: Any) -> Column:
        codes = {"": 0}
        rows = ((post, codes.setdefault(value or "", len(codes))) for post, value in self.rows(expression))
        values, names = self.aligned(rows, np.int32, 0), list(codes)
        by_size = np.argsort(-np.bincount(values, minlength=len(names)), kind="stable")
        kept = sorted(by_size[:MAX_GROUPS].tolist(), key=names.__getitem__)
        places = np.full(len(names), len(kept), np.int32)
        places[kept] = np.arange(len(kept))
        return Column(
            places[values], [names[code] for code in kept] + [OTHER_VALUES] * (len(names) > len(kept))
        )

    def rows(self, expression: Any) -> Iterator[tuple[int, Any]]:
        return self.posts.values_list("id", expression).iterator(10_000)

    def aligned(self, rows: Iterator[tuple[int, Any]], kind: Any, otherwise: Any) -> Array:
        pairs = np.fromiter(rows, [("id", np.int64), ("value", kind)])
        values = np.full(len(self) + 1, otherwise, kind)
        values[self.positions(pairs["id"])] = pairs["value"]
        return values[:-1]

    def stored(self, name: str, kind: Any, read: Callable[[], Column], *depends_on: int) -> Column:
        if self.study.post_count < STORED_FROM:
            return read()
        place: dict[str, Any] = {"study": self.study, "key": digest(name, 16).hex()}
        stamp = " ".join([self.stamp, *map(str, depends_on)])
        if found := StoredColumn.objects.filter(**place, stamp=stamp).first():
            return Column(np.frombuffer(zlib.decompress(found.values), kind), found.names)
        column = read()
        packed = zlib.compress(column.values.astype(kind).tobytes(), 1)
        StoredColumn.objects.update_or_create(
            **place, defaults={"stamp": stamp, "names": column.names, "values": packed}
        )
        return column


def numbers_in(joined: str | None) -> Array:
    return np.fromstring(joined or "", np.int64, sep=",")


def store_columns(job: Job) -> dict[str, Any]:
    """So that no page has to wait for them."""
    census = Census(job.study)
    fields = [FIELD_PREFIX + name for name in job.study.field_names[:FIELDS_PREPARED]]
    for by in ("month", *OWN_COLUMNS, *fields):
        runner.report(job, "Counting the posts")
        census.grouping(by)
    return {"posts": len(census.units), "scored": bool(census.levels.any())}
