"""Filling the demo study with posts, opinions and made-up work, far quicker than people and a model could."""

import csv
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import orjson
from django.db import connection, models, transaction
from django.utils import timezone

from annotation.batches.actions import create_batches
from annotation.batches.plan import MAX_POSTS, Plan
from annotation.bulk import chunks, insert_rows
from annotation.codebook.book import Codebook, Kind
from annotation.codebook.stored import codebook_of
from annotation.models import Assignment, Decision, Label, Post, Study, Suggestion, Verdict
from annotation.people.members import experts_of
from annotation.posts.state import refresh_states
from modeling.site.models import StoredFeatures
from xenoweb.demo.study import account

# The model reads and scores this many posts. The others repeat their texts, with a number at the end.
ORIGINALS = 5000
FIRST_SOURCE_ID = 1594030472427835393
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)
PLACES = ("north", "south", "east", "west", "capital")

LABELLED_POSTS = 0.08
WAITING_POSTS = 0.05
SHARED_PERCENT = 20
GUESS_RATE = 0.08
NOTE_RATE = 0.02
REVIEWED = 0.6
BATCH_SIZE = 1000
JUDGEMENT_FIELDS = (
    *("study", "post", "value", "created_at", "seconds", "guidelines_version", "model_visible", "answers"),
)


class Original(NamedTuple):
    text: str
    label: str


def read_originals(folder: Path) -> list[Original]:
    """Half from EXD, with its labels, and half everyday tweets."""

    def rows(name: str) -> list[dict[str, str]]:
        with (folder / name).open(encoding="utf-8", newline="") as file:
            return Random(0).sample(list(csv.DictReader(file)), ORIGINALS // 2)

    mixed = chain.from_iterable(zip(rows("exd.csv"), rows("tweets-100k.csv"), strict=True))
    return [
        Original(row["text"], "xenophobic" if row.get("label") == "1" else "non-xenophobic") for row in mixed
    ]


def write_posts(path: Path, originals: list[Original], numbers: range) -> None:
    """Dated over two years in no order, with three fields. A tenth are replies. The first have labels."""
    rng = Random(numbers.start)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["id", "text", "label", "date", "language", "platform", "context", "place", "thread", "source"]
        )
        for number in numbers:
            text, label = originals[number % ORIGINALS]
            date = FIRST_DAY + timedelta(seconds=rng.randrange(730 * 24 * 3600))
            writer.writerow(
                [
                    *(FIRST_SOURCE_ID + number, f"{text} {number}", label if number < ORIGINALS // 5 else ""),
                    *(date.isoformat(), "en", rng.choice(["x", "x", "reddit"])),
                    "" if number % 10 else originals[(number + 1) % ORIGINALS].text,
                    *(rng.choice(PLACES), f"t{number // 20}", rng.choice(["phone", "web"])),
                ]
            )


def copy_model_rows(study: Study, first_id: int, after: int) -> None:
    """Give each post past the id `after` the features and the opinion of the original whose text it has."""
    for table in (StoredFeatures, Suggestion):
        copy_rows(table, first_id, after)
    Study.objects.filter(id=study.id).update(scored_through=study.last_post_id)


def copy_rows(model: type[models.Model], first_id: int, after: int) -> None:
    table, quote = model._meta.db_table, connection.ops.quote_name
    copied = [quote(str(field.column)) for field in model._meta.fields if field.name not in ("id", "post")]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} (post_id, {', '.join(copied)}) "
            f"SELECT post.id, {', '.join(f'original.{column}' for column in copied)} "
            f"FROM {Post._meta.db_table} post "
            f"JOIN (SELECT * FROM {table} WHERE post_id < %s LIMIT %s) original "
            "ON original.post_id = (post.id - %s) %% %s + %s WHERE post.id > %s ORDER BY post.id",
            [first_id + ORIGINALS, 10 * ORIGINALS, first_id, ORIGINALS, first_id, after],
        )


def add_work(study: Study, originals: list[Original], first_id: int, new_posts: int) -> None:
    """Two real rounds. The first gets made-up labels, answers and decisions, and the second waits."""
    admin, experts = account(study, "demo-admin"), list(experts_of(study))

    def deal(share: float) -> models.QuerySet[Assignment]:
        posts = min(round(new_posts * share), MAX_POSTS)
        each = posts // (BATCH_SIZE * len(experts)) + 1
        plan = Plan(experts=experts, posts=posts, batches_each=each, shared_percent=SHARED_PERCENT)
        return Assignment.objects.filter(batch__in=create_batches(by=admin, plan=plan, seed=0))

    done = deal(LABELLED_POSTS)
    raters = defaultdict(list)
    for post_id, expert_id in done.values_list("post", "expert"):
        raters[post_id].append(expert_id)
    with transaction.atomic():
        done.update(state=Assignment.State.LABELLED)
        truths = {post_id: originals[(post_id - first_id) % ORIGINALS].label for post_id in raters}
        add_judgements(study, raters, truths)
        for chunk in chunks(sorted(raters), 2000):
            refresh_states(Post.objects.filter(id__in=chunk))
    deal(WAITING_POSTS)


def add_judgements(study: Study, raters: dict[int, list[int]], truths: dict[int, str]) -> None:
    """All from the last two weeks, which is the most work for the overview."""
    reviewer, now, rng = account(study, "demo-reviewer"), timezone.now(), Random(0)
    codebook = codebook_of(study)

    def judgement(post_id: int, value: str, days_ago: float) -> tuple[object, ...]:
        when = connection.ops.adapt_datetimefield_value(now - timedelta(days=days_ago))
        answers = answers_to(codebook, value, post_id + (rng.random() < GUESS_RATE))
        return study.id, post_id, value, when, rng.uniform(3, 15), study.guidelines_version, False, answers

    labels, decisions = [], []
    for position, (post_id, experts) in enumerate(raters.items()):
        guesses = [*Verdict.values, "unsure"]
        values = [rng.choice(guesses) if rng.random() < GUESS_RATE else truths[post_id] for _ in experts]
        days_ago = 13 - 12 * position / len(raters)
        for expert_id, value in zip(experts, values, strict=True):
            note = "Could be irony" if rng.random() < NOTE_RATE else ""
            labels.append((*judgement(post_id, value, days_ago), expert_id, note, "[]", False))
        if set(values) != {"non-xenophobic"} and rng.random() < REVIEWED:
            decision = judgement(post_id, truths[post_id], days_ago - 1)
            decisions.append((*decision, reviewer.id, "As the guidelines say"))
    insert_rows(Label, [*JUDGEMENT_FIELDS, "rater", "note", "marks", "gold"], labels)
    insert_rows(Decision, [*JUDGEMENT_FIELDS, "reviewer", "reason"], decisions)


def answers_to(codebook: Codebook, label: str, pick: int) -> str:
    answers: dict[str, object] = {}
    for question in codebook.asked_after(label):
        if question.offered:
            option = question.offered[pick % len(question.offered)].id
            answers[question.key] = [option] if question.kind == Kind.MULTIPLE else option
    return orjson.dumps(answers).decode()
