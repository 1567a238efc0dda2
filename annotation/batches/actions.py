from collections.abc import Sequence
from datetime import date
from random import Random

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from annotation.batches.gold import choose_gold
from annotation.batches.plan import Choice, Plan
from annotation.batches.progress import handed_out, skipped_by, waiting_in_batches
from annotation.bulk import insert_rows
from annotation.errors import Conflict, Refused
from annotation.log import log_action
from annotation.models import Assignment, Batch, Draw, Member, Post, Round, Status, Study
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
    batches: list[Batch] = []
    assignments = []
    for expert, contents in plan.arrange(posts, rng, skipped_by(study)).items():
        gold = choose_gold(expert, plan.gold_each * len(contents), rng) if plan.gold_each else []
        for index, post_ids in enumerate(contents):
            items = [(post_id, "") for post_id in post_ids] + gold[index :: len(contents)]
            rng.shuffle(items)
            assignments.append(items)
            batches.append(
                Batch(
                    study=study,
                    expert=expert,
                    calibration=plan.calibration,
                    assisted=plan.assisted,
                    due=plan.due,
                )
            )

    # Everything slow is done, so labelling waits only for the inserts.
    with transaction.atomic():
        entry = save_round(choice)
        for number, (batch, items) in enumerate(
            zip(batches, assignments, strict=True), last_batch_number(study)
        ):
            batch.round, batch.number = entry, number + 1
            fill(batch, items)
        log_action(
            study, by, f"Made round {entry.number}: batches {batches[0].number} to {batches[-1].number}"
        )
    return batches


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


def fill(batch: Batch, items: Sequence[tuple[int, str]]) -> None:
    """Save a new batch. An item is a post's id and its gold label, which is empty for most."""
    batch.save()
    withdrawn = dict(batch.expert.assignments.filter(state=WITHDRAWN).values_list("post", "id"))
    Assignment.objects.filter(id__in=[withdrawn[item[0]] for item in items if item[0] in withdrawn]).delete()
    insert_rows(
        Assignment,
        ["batch", "expert", "state", "post", "gold_label"],
        [(batch.id, batch.expert_id, PENDING.value, *item) for item in items],
    )


@transaction.atomic
def reassign(*, batch: Batch, expert: Member, by: Member) -> Batch:
    """Give another expert what is unfinished in a batch, skipped posts included, as a new batch."""
    study = lock_study(by.study)
    same_post = handed_out().filter(post=OuterRef("post"))
    abandoned = Q(
        state=Assignment.State.SKIPPED, post__status=Status.UNLABELLED, post__erased=False
    ) & ~Exists(same_post.filter(state=PENDING))
    movable = batch.assignments.filter(Q(state=PENDING) | abandoned, ~Exists(same_post.filter(expert=expert)))
    items = list(movable.order_by("id").values_list("post", "gold_label"))
    if not items:
        raise Refused(f"Batch {batch.number} has no unfinished post that is new to {expert.name}.")
    movable.filter(state=PENDING).update(state=WITHDRAWN)
    moved = Batch(
        study=study,
        number=last_batch_number(study) + 1,
        expert=expert,
        round=batch.round,
        calibration=batch.calibration,
        assisted=batch.assisted,
        due=batch.due,
    )
    fill(moved, items)
    log_action(study, by, f"Moved {len(items)} posts from batch {batch.number} to {expert.name}")
    return moved


@transaction.atomic
def take_back(*, batches: QuerySet[Batch], by: Member) -> int:
    """Returns how many posts that frees. One that another expert has labelled, or still has, is not free."""
    lock_study(by.study)
    unfinished = Assignment.objects.filter(batch__in=batches, state=PENDING)
    with_others = waiting_in_batches(by.study).filter(post=OuterRef("id")).exclude(batch__in=batches)
    posts = Post.objects.filter(id__in=unfinished.values("post"), status=Status.UNLABELLED)
    freed = posts.filter(~Exists(with_others)).count()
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
