from collections.abc import Sequence
from datetime import date
from random import Random

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from annotation.batches.gold import choose_gold
from annotation.batches.plan import Choice, Plan
from annotation.batches.progress import barred_from, handed_out, skipped_by
from annotation.bulk import insert_rows
from annotation.errors import Conflict, Refused
from annotation.log import log_action
from annotation.models import Assignment, Batch, Draw, Member, Round, Status, Study
from annotation.studies.actions import lock_study
from annotation.words import counted

PENDING = Assignment.State.PENDING
WITHDRAWN = Assignment.State.WITHDRAWN


def create_batches(*, by: Member, plan: Plan, seed: int | None = None) -> list[Batch]:
    from annotation.batches.choosing import choose_posts

    return deal_round(by=by, plan=plan, choice=choose_posts(by.study, plan, seed), seed=seed)


def deal_round(*, by: Member, plan: Plan, choice: Choice, seed: int | None = None) -> list[Batch]:
    """Every batch is shuffled, so that the finished part of a round is a random part of it."""
    study, rng = by.study, Random(seed)
    posts = [post_id for post_id, _, _ in choice.draws]
    rng.shuffle(posts)
    contents = []
    for expert, hand in plan.arrange(posts, rng, skipped_by(study)).items():
        gold = choose_gold(expert, plan.gold_each * len(hand), rng) if plan.gold_each else []
        for index, post_ids in enumerate(hand):
            items = [(post_id, "") for post_id in post_ids] + gold[index :: len(hand)]
            rng.shuffle(items)
            options = {"calibration": plan.calibration, "assisted": plan.assisted, "due": plan.due}
            contents.append((Batch(study=study, round=choice.round, expert=expert, **options), items))

    # Everything slow is done, so labelling waits only for the inserts.
    with transaction.atomic():
        entry = save_round(choice)
        log_action(study, by, f"Made round {entry.number}: {number_and_fill(contents)}")
    return [batch for batch, _ in contents]


def save_round(choice: Choice) -> Round:
    """Call it in a transaction, which then holds the study's lock."""
    entry = choice.round
    require_latest_round(lock_study(entry.study), entry.number - 1)
    entry.save()
    insert_rows(Draw, ["round", "post", "rule", "probability"], [(entry.id, *draw) for draw in choice.draws])
    if choice.frame:
        choice.frame.round = entry
        choice.frame.save()
    return entry


def require_latest_round(study: Study, number: int) -> None:
    if (latest := study.rounds.count()) != number:
        raise Conflict(f"Round {latest} was made in the meantime. Look at its batches before you make more.")


def require_latest_batch(study: Study, number: int) -> None:
    if (latest := last_batch_number(study)) != number:
        raise Conflict(f"Batch {latest} was made in the meantime. Look at it before you make more.")


def number_and_fill(contents: Sequence[tuple[Batch, Sequence[tuple[int, str]]]], question: int = 0) -> str:
    """Save new batches, under the study's lock. Returns their numbers in words.

    An item is a post's id and its gold label, which is empty for most.
    """
    first = last_batch_number(contents[0][0].study) + 1
    for number, (batch, items) in enumerate(contents, first):
        batch.number = number
        batch.save()
        earlier = batch.expert.assignments.filter(state=WITHDRAWN, question=question)
        withdrawn = dict(earlier.values_list("post", "id"))
        Assignment.objects.filter(id__in=[withdrawn[post] for post, _ in items if post in withdrawn]).delete()
        insert_rows(
            Assignment,
            ["batch", "expert", "state", "question", "post", "gold_label"],
            [(batch.id, batch.expert_id, PENDING.value, question, *item) for item in items],
        )
    return f"batches {first} to {number}" if number > first else f"batch {first}"


def question_of(batch: Batch) -> int:
    """The id of the one question that it is for, or 0."""
    return batch.assignments.values_list("question", flat=True).first() or 0


@transaction.atomic
def reassign(*, batch: Batch, expert: Member, by: Member) -> Batch:
    """Give another expert what is unfinished in a batch, skipped posts included, as a new batch."""
    study = lock_study(by.study)
    question = question_of(batch)
    same_post = handed_out().filter(post=OuterRef("post"), question=question)
    taken_over = Exists(same_post.exclude(state=Assignment.State.SKIPPED))
    abandoned = Q(state=Assignment.State.SKIPPED, post__erased=False) & ~Q(taken_over)
    if not question:
        abandoned &= Q(post__status=Status.UNLABELLED)
    movable = batch.assignments.filter(Q(state=PENDING) | abandoned, ~Exists(same_post.filter(expert=expert)))
    if question:
        barred = barred_from(study, question)
        asked = batch.assignments.values_list("post", flat=True)
        movable = movable.exclude(post__in=[post for post in asked if expert.id in barred[post]])
    items = list(movable.order_by("id").values_list("post", "gold_label"))
    if not items:
        raise Refused(f"Batch {batch.number} has no unfinished post that is new to {expert.name}.")
    movable.filter(state=PENDING).update(state=WITHDRAWN)
    moved = Batch(
        study=study,
        expert=expert,
        round=batch.round,
        calibration=batch.calibration,
        assisted=batch.assisted,
        due=batch.due,
    )
    number_and_fill([(moved, items)], question)
    log_action(study, by, f"Moved {len(items)} posts from batch {batch.number} to {expert.name}")
    return moved


@transaction.atomic
def take_back(*, batches: QuerySet[Batch], by: Member) -> int:
    """Returns how many posts that frees. One that another expert has labelled, or still has, is not free."""
    lock_study(by.study)
    unfinished = Assignment.objects.filter(batch__in=batches, state=PENDING)
    same_work = handed_out().filter(post=OuterRef("post"), question=OuterRef("question"))
    with_others = same_work.exclude(state=Assignment.State.SKIPPED).exclude(state=PENDING, batch__in=batches)
    needed = unfinished.filter(Q(post__status=Status.UNLABELLED) | Q(question__gt=0), ~Exists(with_others))
    freed = needed.values("post").distinct().count()
    if unfinished.update(state=WITHDRAWN):
        log_action(by.study, by, f"Took back unfinished work, which freed {counted(freed, 'post')}")
    return freed


@transaction.atomic
def take_back_sample(*, entry: Round, by: Member) -> int:
    """Free the posts of a file that will not be labelled to its end. Returns how many."""
    if not Round.objects.filter(id=entry.id, in_file=True, taken_back=False).update(taken_back=True):
        return 0
    freed = entry.draws.filter(post__status=Status.UNLABELLED, post__erased=False).count()
    log_action(
        by.study, by, f"Took back the sample of round {entry.number}, which freed {counted(freed, 'post')}"
    )
    return freed


@transaction.atomic
def set_due_date(*, batch: Batch, due: date | None, by: Member) -> None:
    batch.due = due
    batch.save(update_fields=["due"])
    log_action(by.study, by, f"Set the due date of batch {batch.number} to {due or 'none'}")


def last_batch_number(study: Study) -> int:
    return study.batches.aggregate(last=Max("number", default=0))["last"]
