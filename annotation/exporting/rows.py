"""The exported rows, read a few thousand posts at a time so that no transaction stays open."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson
from django.db.models import Q, QuerySet, Sum, TextField
from django.db.models.functions import Cast

from annotation.models import NO_OPINION, Decision, Label, Member, Post, Status, Study
from annotation.sql import run_sql

CHUNK_SIZE = 2000

Row = dict[str, Any]
Naming = Callable[[Member], str]


JUDGEMENT_FIELDS = ("post", "value", "seconds", "guidelines_version", "model_visible")


class StoredPost(NamedTuple):
    id: int
    revision: int
    source_id: str | None
    text: str
    label: str
    status: str
    platform: str
    language: str
    posted: str | None
    same_as: int | None
    imported_label: str
    erased: int
    key: str


def read_rows(study: Study, condition: Q, name_of: Naming = str) -> Iterator[list[Row]]:
    """Chunks of the posts that meet the condition, in import order. A row's status agrees with its labels."""
    # Naming every status lets SQLite walk its index, instead of sorting the whole study for each chunk.
    in_study = Post.objects.filter(study=study, status__in=Status.values).order_by("id")
    visible_ids = in_study.filter(id__lte=study.last_post_id).values_list("id", flat=True)
    after, size = 0, CHUNK_SIZE
    while post_ids := list(visible_ids.filter(id__gt=after)[:size]):
        span = (post_ids[0], post_ids[-1])
        posts = in_study.filter(condition, id__range=span)
        stored = unconverted(posts.annotate(posted=raw("posted_at")), *StoredPost._fields)
        found = list(map(StoredPost._make, stored))
        rows = build_rows(found, *read_judgements(study, span, name_of)) if found else []
        if posts.aggregate(sum=Sum("revision", default=0))["sum"] != sum(post.revision for post in found):
            # Someone labelled one of these posts meanwhile. Fewer posts are less likely to change again.
            size = max(size // 4, 1)
            continue
        after, size = span[1], CHUNK_SIZE
        if rows:
            yield rows


def unconverted(rows: QuerySet[Any], *fields: str | Cast) -> list[tuple[Any, ...]]:
    """Django's own conversion of times, flags and JSON would take over a third of an export's time."""
    statement, values = rows.values_list(*fields).query.sql_with_params()
    return run_sql(statement, *values)


def raw(field: str) -> Cast:
    return Cast(field, TextField())


def iso_time(stored: str) -> str:
    """Both databases give UTC, and only PostgreSQL says so."""
    return stored.replace(" ", "T").removesuffix("+00") + "+00:00"


def build_rows(
    posts: list[StoredPost], labels: dict[int, dict[int, Row]], reviews: dict[int, Row]
) -> list[Row]:
    return [
        {
            "id": post.source_id,
            "text": post.text,
            "label": post.label or None,
            "status": post.status,
            "platform": post.platform or None,
            "language": post.language or None,
            "date": post.posted and iso_time(post.posted),
            "post_number": post.id,
            "duplicate_of": post.same_as,
            "imported_label": post.imported_label or None,
            "erased": bool(post.erased),
            "erased_key": post.key if post.erased and post.source_id is None else None,
            "labels": list(labels[post.id].values()) if post.id in labels else [],
            "review": reviews.get(post.id),
        }
        for post in posts
    ]


def read_judgements(
    study: Study, span: tuple[int, int], name_of: Naming
) -> tuple[dict[int, dict[int, Row]], dict[int, Row]]:
    """Each rater's current label, and the latest decision, by post id."""
    # Without a filter on the study, the database is sure to use its index by post.
    label_rows = Label.objects.filter(post__id__range=span, gold=False).order_by("post", "rater", "id")
    decision_rows = Decision.objects.filter(post__id__range=span).order_by("post", "id")
    found_labels = unconverted(
        label_rows, *JUDGEMENT_FIELDS, raw("created_at"), "rater", "note", raw("marks")
    )
    found_decisions = unconverted(decision_rows, *JUDGEMENT_FIELDS, raw("created_at"), "reviewer", "reason")
    people = {member.id: member for member in Member.objects.filter(study=study)}

    labels: dict[int, dict[int, Row]] = defaultdict(dict)
    for post_id, value, seconds, version, model_visible, date, rater_id, note, marks in found_labels:
        if value in NO_OPINION:
            labels[post_id].pop(rater_id, None)
        elif rater := people.get(rater_id):
            labels[post_id][rater_id] = {
                "rater": name_of(rater),
                "discipline": rater.group,
                "label": value,
                "note": note,
                "marks": orjson.loads(marks),
                "date": iso_time(date),
                "seconds": seconds,
                "guidelines_version": version,
                "model_visible": bool(model_visible),
                "imported": version is None,
            }
    reviews = {
        post_id: {
            "reviewer": name_of(reviewer),
            "discipline": reviewer.group,
            "label": value,
            "reason": reason,
            "date": iso_time(date),
            "seconds": seconds,
            "guidelines_version": version,
            "model_visible": bool(model_visible),
            "imported": version is None,
        }
        for post_id, value, seconds, version, model_visible, date, reviewer_id, reason in found_decisions
        if (reviewer := people.get(reviewer_id))
    }
    return labels, reviews
