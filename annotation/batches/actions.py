from collections.abc import Sequence
from datetime import date
from random import Random

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from annotation.batches.choosing import choose_gold, choose_posts, handed_out
from annotation.batches.plan import Plan
from annotation.bulk import insert_rows
from annotation.errors import Conflict, Refused
from annotation.log import log_action
from annotation.models import Assignment, Batch, Member, Status, Study
from annotation.studies.actions import lock_study

PENDING = Assignment.State.PENDING
WITHDRAWN = Assignment.State.WITHDRAWN


def create_batches(*, by: Member, plan: Plan, seed: int | None = None) -> list[Batch]:
    study, rng = by.study, Random(seed)
    last_number = last_batch_number(study)
    posts, picked = choose_posts(study, plan, rng)

    batches: list[Batch] = []
    assignments = []
    for expert, contents in plan.arrange(posts, rng).items():
        gold = choose_gold(expert, plan.gold_each * len(contents), rng) if plan.gold_each else []
        for index, post_ids in enumerate(contents):
            batch = Batch(
                study=study,
                number=last_number + len(batches) + 1,
                expert=expert,
                strategy=plan.strategy,
                calibration=plan.calibration,
                assisted=plan.assisted,
                due=plan.due,
            )
            items = [(post_id, post_id not in picked, "") for post_id in post_ids]
            items += [(post_id, False, label) for post_id, label in gold[index :: len(contents)]]
            rng.shuffle(items)
            batches.append(batch)
            assignments.append(items)

    # Everything slow is done, so labelling waits only for the inserts.
    with transaction.atomic():
        if last_batch_number(lock_study(study)) != last_number:
            raise Conflict("Other batches were made a moment ago. Look at them before you make more.")
        for batch, items in zip(batches, assignments, strict=True):
            fill(batch, items)
        log_action(study, by, f"Made batches {batches[0].number} to {batches[-1].number}")
    return batches


def fill(batch: Batch, items: Sequence[tuple[int, bool, str]]) -> None:
    """Save a new batch. An item is a post's id, whether it was drawn at random, and its gold label."""
    batch.save()
    withdrawn = dict(batch.expert.assignments.filter(state=WITHDRAWN).values_list("post", "id"))
    Assignment.objects.filter(id__in=[withdrawn[item[0]] for item in items if item[0] in withdrawn]).delete()
    insert_rows(
        Assignment,
        ["batch", "expert", "state", "post", "drawn_at_random", "gold_label"],
        [(batch.id, batch.expert_id, PENDING.value, *item) for item in items],
    )


@transaction.atomic
def reassign(*, batch: Batch, expert: Member, by: Member) -> Batch:
    """Give another expert what is unfinished in a batch, skipped posts included, as a new batch."""
    study = lock_study(by.study)
    same_post = handed_out().filter(post=OuterRef("post"))
    abandoned = Q(state=Assignment.State.SKIPPED, post__status=Status.UNLABELLED) & ~Exists(
        same_post.filter(state=PENDING)
    )
    movable = batch.assignments.filter(Q(state=PENDING) | abandoned, ~Exists(same_post.filter(expert=expert)))
    items = list(movable.order_by("id").values_list("post", "drawn_at_random", "gold_label"))
    if not items:
        raise Refused(f"Batch {batch.number} has no unfinished post that is new to {expert.name}.")
    movable.filter(state=PENDING).update(state=WITHDRAWN)
    moved = Batch(
        study=study,
        number=last_batch_number(study) + 1,
        expert=expert,
        strategy=batch.strategy,
        calibration=batch.calibration,
        assisted=batch.assisted,
        due=batch.due,
    )
    fill(moved, items)
    log_action(study, by, f"Moved {len(items)} posts from batch {batch.number} to {expert.name}")
    return moved


@transaction.atomic
def take_back(*, batches: QuerySet[Batch], by: Member) -> int:
    """Return unfinished posts to the pool, for a later round."""
    count = Assignment.objects.filter(batch__in=batches, state=PENDING).update(state=WITHDRAWN)
    log_action(by.study, by, f"Took back {count} unfinished posts")
    return count


@transaction.atomic
def set_due_date(*, batch: Batch, due: date | None, by: Member) -> None:
    batch.due = due
    batch.save(update_fields=["due"])
    log_action(by.study, by, f"Set the due date of batch {batch.number} to {due or 'none'}")


def last_batch_number(study: Study) -> int:
    return study.batches.aggregate(last=Max("number", default=0))["last"]
