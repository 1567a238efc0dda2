"""Labels and decisions that are ready to be written."""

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
# In place of a rater's id: a post has one review, whoever the reviewer is.
REVIEW = 0
FIELDS = ("study", "post", "value", "created_at", "seconds", "model_visible", "answers")


class Judgements:
    def __init__(self, study: Study) -> None:
        self.study, self.started_at = study, timezone.now()
        # By the ids of the post and the rater, with the id of the member who gave it.
        self.opinions: dict[tuple[int, int], tuple[int, Opinion]] = {}
        # What raters had said before, oldest first, after the ids of the post and the rater.
        self.earlier: list[tuple[int, int, Opinion]] = []
        self.imported_labels: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.earlier) + len(self.opinions) + len(self.imported_labels)

    def write(self) -> None:
        """Call this in a transaction. Decisions without a time come after labels without one."""
        decided_at = max(timezone.now(), self.started_at + timedelta(microseconds=1))
        for_database = lru_cache(connection.ops.adapt_datetimefield_value)

        def row(post_id: int, member_id: int, said: Opinion, otherwise: datetime) -> tuple[Any, ...]:
            at, answers = for_database(said.at or otherwise), orjson.dumps(said.answers).decode()
            shared = self.study.id, post_id, said.value, at, said.seconds, said.model_visible, answers
            return *shared, member_id, said.note

        given = [(post_id, *one) for (post_id, rater), one in self.opinions.items() if rater != REVIEW]
        labels = (
            (*row(*label, self.started_at), orjson.dumps(label[2].marks).decode(), False)
            for label in self.earlier + given
        )
        insert_rows(Label, (*FIELDS, "rater", "note", "marks", "gold"), labels)
        decisions = (
            row(post_id, *one, decided_at)
            for (post_id, rater), one in self.opinions.items()
            if rater == REVIEW
        )
        insert_rows(Decision, (*FIELDS, "reviewer", "reason"), decisions)
        for value in set(self.imported_labels.values()):
            set_imported_label(
                [post for post, label in self.imported_labels.items() if label == value], value
            )
        refresh({post_id for post_id, _ in self.opinions}.union(self.imported_labels))
        self.opinions, self.earlier, self.imported_labels = {}, [], {}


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
