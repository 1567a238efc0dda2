"""The exported rows, read a few thousand posts at a time so that no transaction stays open."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet, Sum

from annotation.models import Choice, Decision, Label, Member, Post, Status, Study

CHUNK_SIZE = 2500

Row = dict[str, Any]
Naming = Callable[[Member], str]

POST_FIELDS = (
    "id",
    "revision",
    "source_id",
    "text",
    "label",
    "status",
    "platform",
    "language",
    "posted_at",
    "same_as",
    "imported_label",
    "erased",
)
JUDGEMENT_FIELDS = ("post", "value", "created_at", "seconds", "guidelines_version", "model_visible")
NO_LABEL = {Choice.SKIP.value, Choice.UNDO.value}


def read_rows(study: Study, posts: QuerySet[Post], name_of: Naming = str) -> Iterator[list[Row]]:
    """Chunks of rows, in import order. Each row's status agrees with its labels."""
    # Naming every status lets SQLite walk its index, instead of sorting the whole study for each chunk.
    posts = posts.filter(status__in=Status.values)
    in_order = posts.order_by("id").values_list(*POST_FIELDS, named=True)
    after, size = 0, CHUNK_SIZE
    while found := list(in_order.filter(id__gt=after)[:size]):
        span = (after + 1, found[-1].id)
        rows = build_rows(found, *read_judgements(study, span, name_of))
        revisions = posts.filter(id__range=span).aggregate(sum=Sum("revision"))["sum"]
        if revisions == sum(post.revision for post in found):
            yield rows
            after, size = span[1], CHUNK_SIZE
        else:
            # Someone labelled one of these posts meanwhile. Fewer posts are less likely to change again.
            size = max(size // 4, 1)


def build_rows(posts: list[Any], labels: dict[int, dict[int, Row]], reviews: dict[int, Row]) -> list[Row]:
    return [
        {
            "id": post.source_id,
            "text": post.text,
            "label": post.label or None,
            "status": post.status,
            "platform": post.platform or None,
            "language": post.language or None,
            "date": post.posted_at,
            "post_number": post.id,
            "duplicate_of": post.same_as,
            "imported_label": post.imported_label or None,
            "erased": post.erased,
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
    found_labels = list(label_rows.values_list(*JUDGEMENT_FIELDS, "rater", "note", "marks"))
    found_decisions = list(decision_rows.values_list(*JUDGEMENT_FIELDS, "reviewer", "reason"))
    people = {member.id: member for member in Member.objects.filter(study=study)}

    labels: dict[int, dict[int, Row]] = defaultdict(dict)
    for post_id, value, date, seconds, version, model_visible, rater_id, note, marks in found_labels:
        if value in NO_LABEL:
            labels[post_id].pop(rater_id, None)
        elif rater := people.get(rater_id):
            labels[post_id][rater_id] = {
                "rater": name_of(rater),
                "discipline": rater.discipline,
                "label": value,
                "note": note,
                "marks": marks,
                "date": date,
                "seconds": seconds,
                "guidelines_version": version,
                "model_visible": model_visible,
                "imported": version is None,
            }
    reviews = {
        post_id: {
            "reviewer": name_of(reviewer),
            "discipline": reviewer.discipline,
            "label": value,
            "reason": reason,
            "date": date,
            "seconds": seconds,
            "guidelines_version": version,
            "model_visible": model_visible,
            "imported": version is None,
        }
        for post_id, value, date, seconds, version, model_visible, reviewer_id, reason in found_decisions
        if (reviewer := people.get(reviewer_id))
    }
    return labels, reviews
