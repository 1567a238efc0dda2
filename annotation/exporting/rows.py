"""The exported rows, read in small chunks so that no transaction stays open.

The reading is plain SQL, since Django's conversion of times, flags and JSON would double an export's time.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import orjson
from django.db.models import QuerySet

from annotation.codebook.book import NamedAnswers
from annotation.codebook.stored import codebook_of
from annotation.errors import Conflict
from annotation.models import NO_OPINION, Post, Study
from annotation.sql import run_sql

# Small, so that the rows are gone before Python starts to look through them for garbage.
CHUNK_SIZE = 150

Row = dict[str, Any]
# From a member's id and name.
Naming = Callable[[int, str], str]

POSTS = """
SELECT id, source_id, text, label, status, platform, language, posted_at, same_as_id, imported_label,
    erased, key, context, fields, answers, revision
FROM annotation_post WHERE id {} ORDER BY id
"""
JUDGEMENT = "post_id, value, created_at, seconds, guidelines_version, model_visible, answers"
LABELS = f"""
SELECT {JUDGEMENT}, rater_id, note, marks FROM annotation_label
WHERE post_id {{}} AND NOT gold ORDER BY post_id, rater_id, id
"""
DECISIONS = f"SELECT {JUDGEMENT}, reviewer_id, reason FROM annotation_decision WHERE post_id {{}} ORDER BY id"
DRAWS = """
SELECT post_id, number, rule, probability
FROM annotation_draw JOIN annotation_round AS its ON its.id = round_id
WHERE post_id {} ORDER BY number
"""
REVISIONS = """
SELECT COALESCE(SUM(revision), 0), (SELECT guidelines_version FROM annotation_study WHERE id = %s)
FROM annotation_post WHERE id {}
"""
EARLIER_PARTS = ("rater", "discipline", "label", "date", "seconds", "model_visible", "answers")


def as_json(value: Any, option: int = 0) -> bytes:
    """SQLite's times are in UTC, and do not say so."""
    return orjson.dumps(value, option=orjson.OPT_NAIVE_UTC | option)


class Rows:
    """The posts of a queryset, in import order. A row's status always agrees with its labels."""

    def __init__(self, study: Study, posts: QuerySet[Post], name_of: Naming = lambda _, name: name) -> None:
        self.study = study
        self.name_of = name_of
        self.codebook = codebook_of(study)
        self.ids = array("q", posts.order_by("id").values_list("id", flat=True).iterator())
        self.people: dict[int, tuple[str, str]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def chunks(self) -> Iterator[list[Row]]:
        done, size = 0, CHUNK_SIZE
        while ids := self.ids[done : done + size]:
            these = among(ids)
            posts = run_sql(POSTS.format(these))
            rows = self.post_rows(posts)
            self.add_labels(rows, run_sql(LABELS.format(these)))
            self.add_decisions(rows, run_sql(DECISIONS.format(these)))
            [(revisions, version)] = run_sql(REVISIONS.format(these), self.study.id)
            if revisions != sum(post[-1] for post in posts):
                # Someone labelled one of these posts meanwhile. Fewer posts are less likely to change again.
                size = max(size // 4, 1)
                continue
            self.check_nothing_moved(version, missing=len(ids) - len(posts))
            for post, number, rule, probability in run_sql(DRAWS.format(these)):
                rows[post].update(round=number, rule=rule, probability=probability)
            done, size = done + len(ids), CHUNK_SIZE
            yield list(rows.values())

    def check_nothing_moved(self, version: int, missing: int) -> None:
        if missing:
            raise Conflict("Some posts were removed meanwhile. Try again.")
        if version != self.study.guidelines_version and codebook_of(self.study, version) != self.codebook:
            raise Conflict("The codebook changed meanwhile. Try again.")

    def post_rows(self, posts: list[tuple[Any, ...]]) -> dict[int, Row]:
        return {
            number: {
                "id": source_id,
                "text": text,
                "label": label or None,
                "status": status,
                "platform": platform or None,
                "language": language or None,
                "date": date,
                "post_number": number,
                "duplicate_of": original,
                "imported_label": imported_label or None,
                "erased": erased,
                "erased_key": key if erased and source_id is None else None,
                "context": context or None,
                "fields": {} if fields == "{}" else orjson.loads(fields),
                "answers": self.named(answers),
                "round": None,
                "rule": None,
                "probability": None,
                "labels": [],
                "earlier_labels": [],
                "review": None,
            }
            for (
                (number, source_id, text, label, status, platform, language, date, original, imported_label,
                 erased, key, context, fields, answers, _)
            ) in posts
        }  # fmt: skip

    def add_labels(self, rows: dict[int, Row], found: list[tuple[Any, ...]]) -> None:
        """`found` has each rater's rows for a post together, oldest first."""
        earlier: dict[tuple[int, int], list[Row]] = defaultdict(list)
        for place, label in enumerate(found, start=1):
            post, value, date, seconds, version, model_visible, answers, rater, note, marks = label
            if post not in rows:
                continue
            name, group = self.people.get(rater) or self.person(rater)
            entry = {
                "rater": name,
                "discipline": group,
                "label": value,
                "note": note,
                "marks": orjson.loads(marks),
                "date": date,
                "seconds": seconds,
                "guidelines_version": version,
                "model_visible": model_visible,
                "imported": version is None,
                "answers": self.named(answers),
            }
            is_replaced = place < len(found) and found[place][0] == post and found[place][-3] == rater
            if is_replaced or value in NO_OPINION:
                earlier[post, rater].append({part: entry[part] for part in EARLIER_PARTS})
            else:
                rows[post]["labels"].append(entry)
        for (post, _), entries in earlier.items():
            if any(entry["label"] not in NO_OPINION for entry in entries):
                rows[post]["earlier_labels"] += entries

    def add_decisions(self, rows: dict[int, Row], found: list[tuple[Any, ...]]) -> None:
        for post, value, date, seconds, version, model_visible, answers, reviewer, reason in found:
            if post not in rows:
                continue
            name, group = self.people.get(reviewer) or self.person(reviewer)
            rows[post]["review"] = {
                "reviewer": name,
                "discipline": group,
                "label": value,
                "reason": reason,
                "date": date,
                "seconds": seconds,
                "guidelines_version": version,
                "model_visible": model_visible,
                "imported": version is None,
                "answers": self.named(answers),
            }

    def named(self, answers: str) -> NamedAnswers:
        return {} if answers == "{}" else self.codebook.by_name(orjson.loads(answers))

    def person(self, member_id: int) -> tuple[str, str]:
        """Called for the first rater, and for one who has joined since. Nobody's name changes in a file."""
        members = self.study.members.values_list("id", "name", "group")
        self.people = {id: (self.name_of(id, name), group) for id, name, group in members} | self.people
        if member_id not in self.people:
            raise Conflict("A rater was removed meanwhile. Try again.")
        return self.people[member_id]


def among(ids: Sequence[int]) -> str:
    """The end of an SQL condition, for ids in rising order."""
    if ids[-1] - ids[0] + 1 == len(ids):
        return f"BETWEEN {ids[0]} AND {ids[-1]}"
    return f"IN ({', '.join(map(str, ids))})"
