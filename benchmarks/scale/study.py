"""Filling the demo study with made-up work and opinions, far quicker than people and a model could."""

from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.utils import timezone

from annotation.batches.actions import last_batch_number
from annotation.batches.dealing import split
from annotation.bulk import chunks, insert_rows
from annotation.models import Assignment, Batch, Decision, Label, Member, Post, Study, Suggestion, Verdict
from annotation.people.members import experts_of
from annotation.posts.state import refresh_states
from xenoweb.demo.study import account

LABELS_FOR_A_POST = 0.1
PENDING_FOR_A_POST = 0.05
SHARED = 0.2
XENOPHOBIC_SHARE = 0.15
GUESS_RATE = 0.08
REVIEWED = 0.6
BATCH_SIZE = 1000
JUDGEMENT_FIELDS = ("study", "post", "value", "created_at", "seconds", "guidelines_version", "model_visible")


def copy_suggestions(study: Study, after: int, originals: int) -> None:
    """Give each post past the id `after` the model's opinion on one of the first `originals` posts."""
    table = Suggestion._meta.db_table
    copied = [
        connection.ops.quote_name(str(field.column))
        for field in Suggestion._meta.fields
        if field.name not in ("id", "post")
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} (post_id, {', '.join(copied)}) "
            f"SELECT post.id, {', '.join(f'original.{column}' for column in copied)} "
            f"FROM {Post._meta.db_table} post "
            f"JOIN (SELECT * FROM {table} WHERE post_id <= %s) original "
            "ON original.post_id = post.id %% %s + 1 WHERE post.id > %s ORDER BY post.id",
            [originals, originals, after],
        )
    Study.objects.filter(id=study.id).update(scored_through=study.last_post_id)


@transaction.atomic
def add_work(study: Study, after: int) -> None:
    """Batches, labels and decisions on a random part of the posts past the id `after`."""
    rng = Random(after)
    new_ids = range(after + 1, study.last_post_id + 1)
    done_count = round(len(new_ids) * LABELS_FOR_A_POST / (1 + SHARED))
    drawn = rng.sample(new_ids, done_count + round(len(new_ids) * PENDING_FOR_A_POST))
    done, pending = drawn[:done_count], drawn[done_count:]
    experts = list(experts_of(study))
    raters = {post_id: rng.sample(experts, 2 if rng.random() < SHARED else 1) for post_id in done}
    for position, expert in enumerate(experts):
        add_batches(expert, [post_id for post_id in done if expert in raters[post_id]], "labelled")
        add_batches(expert, pending[position :: len(experts)], "pending")
    add_judgements(study, raters, rng)
    for chunk in chunks(sorted(done), 2000):
        refresh_states(Post.objects.filter(id__in=chunk).only("imported_label"))


def add_batches(expert: Member, post_ids: list[int], state: str) -> None:
    for part in split(post_ids, len(post_ids) // BATCH_SIZE + 1):
        number = last_batch_number(expert.study) + 1
        batch = Batch.objects.create(
            study=expert.study, number=number, expert=expert, due=timezone.localdate()
        )
        insert_rows(
            Assignment,
            ["batch", "expert", "post", "state", "gold_label"],
            [(batch.id, expert.id, post_id, state, "") for post_id in part],
        )


def add_judgements(study: Study, raters: dict[int, list[Member]], rng: Random) -> None:
    """All from the last two weeks, which is the most work for the overview."""
    reviewer, now = account(study, "demo-reviewer"), timezone.now()

    def judgement(post_id: int, value: str, days_ago: float) -> tuple[object, ...]:
        when = connection.ops.adapt_datetimefield_value(now - timedelta(days=days_ago))
        return study.id, post_id, value, when, rng.uniform(3, 15), 1, False

    labels, decisions = [], []
    for position, (post_id, experts) in enumerate(raters.items()):
        truth = "xenophobic" if rng.random() < XENOPHOBIC_SHARE else "non-xenophobic"
        guesses = [*Verdict.values, "unsure"]
        values = [rng.choice(guesses) if rng.random() < GUESS_RATE else truth for _ in experts]
        days_ago = 13 - 12 * position / len(raters)
        for expert, value in zip(experts, values, strict=True):
            labels.append((*judgement(post_id, value, days_ago), expert.id, "", "[]", False))
        if set(values) != {"non-xenophobic"} and rng.random() < REVIEWED:
            decisions.append((*judgement(post_id, truth, days_ago - 1), reviewer.id, "As the guidelines say"))
    insert_rows(Label, [*JUDGEMENT_FIELDS, "rater", "note", "marks", "gold"], labels)
    insert_rows(Decision, [*JUDGEMENT_FIELDS, "reviewer", "reason"], decisions)
