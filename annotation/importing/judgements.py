"""Labels and decisions that are ready to be written."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import orjson
from django.db import connection
from django.utils import timezone

from annotation.bulk import chunks, insert_rows
from annotation.importing.records import Opinion
from annotation.models import Decision, Label, Post, Study
from annotation.posts.state import refresh_states

POSTS_AT_ONCE = 2000
SHARED_FIELDS = ("study", "post", "value", "created_at", "seconds", "model_visible", "answers")


@dataclass
class Judgements:
    # By post id and rater id.
    labels: dict[tuple[int, int], Opinion] = field(default_factory=dict)
    # What raters had said before, oldest first.
    earlier: list[tuple[tuple[int, int], Opinion]] = field(default_factory=list)
    # By post id, with the reviewer's id.
    decisions: dict[int, tuple[int, Opinion]] = field(default_factory=dict)
    imported_labels: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.earlier) + len(self.labels) + len(self.decisions) + len(self.imported_labels)

    def write(self, study: Study, labelled_at: datetime) -> None:
        """Call this in a transaction. Decisions without a time come after labels without one."""
        decided_at = max(timezone.now(), labelled_at + timedelta(microseconds=1))

        for_database = lru_cache(connection.ops.adapt_datetimefield_value)

        def shared(post_id: int, opinion: Opinion, otherwise: datetime) -> tuple[Any, ...]:
            at = for_database(opinion.at or otherwise)
            answers = orjson.dumps(opinion.answers).decode()
            return study.id, post_id, opinion.value, at, opinion.seconds, opinion.model_visible, answers

        insert_rows(
            Label,
            (*SHARED_FIELDS, "rater", "note", "marks", "gold"),
            (
                (
                    *shared(post_id, label, labelled_at),
                    rater_id,
                    label.note,
                    orjson.dumps(label.marks).decode(),
                    False,
                )
                for (post_id, rater_id), label in [*self.earlier, *self.labels.items()]
            ),
        )
        insert_rows(
            Decision,
            (*SHARED_FIELDS, "reviewer", "reason"),
            (
                (*shared(post_id, decision, decided_at), reviewer_id, decision.note)
                for post_id, (reviewer_id, decision) in self.decisions.items()
            ),
        )
        for value in set(self.imported_labels.values()):
            post_ids = [post_id for post_id, label in self.imported_labels.items() if label == value]
            set_imported_label(post_ids, value)
        refresh({post_id for post_id, _ in self.labels}.union(self.decisions, self.imported_labels))


def set_imported_label(post_ids: list[int], value: str) -> None:
    for chunk in chunks(post_ids, POSTS_AT_ONCE):
        Post.objects.filter(id__in=chunk).update(imported_label=value)


def refresh(post_ids: set[int]) -> None:
    for chunk in chunks(sorted(post_ids), POSTS_AT_ONCE):
        posts = Post.objects.filter(id__in=chunk).order_by("id")
        # Rows with these fields do as well as posts, and are far quicker to make.
        rows: Any = posts.select_for_update(no_key=True).values_list(
            "id", "imported_label", "study_id", named=True
        )
        refresh_states(list(rows))
