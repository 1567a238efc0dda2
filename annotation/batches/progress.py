"""Where the posts that were handed out stand."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.models import NO_OPINION, Assignment, Choice, Draw, Label, Status, Study

JUDGED = (Status.PROVISIONAL, Status.DISPUTED, Status.FINAL)


def handed_out() -> QuerySet[Assignment]:
    return Assignment.objects.exclude(state=Assignment.State.WITHDRAWN)


def waiting_in_batches(study: Study) -> QuerySet[Assignment]:
    return Assignment.objects.filter(expert__study=study, state=Assignment.State.PENDING)


def waiting_in_files(study: Study) -> QuerySet[Draw]:
    return Draw.objects.filter(round__study=study, round__in_file=True, round__taken_back=False)


def skips_in(study: Study) -> QuerySet[Assignment]:
    return Assignment.objects.filter(expert__study=study, state=Assignment.State.SKIPPED, question=0)


def skips_with_notes(study: Study) -> QuerySet[Assignment]:
    """On posts that nobody has labelled since."""
    notes = Label.objects.filter(post=OuterRef("post"), rater=OuterRef("expert"), value=Choice.SKIP).exclude(
        note=""
    )
    return skips_in(study).filter(Exists(notes), post__status=Status.UNLABELLED)


def skipped_by(study: Study) -> dict[int, set[int]]:
    """The ids of the experts who skipped each post."""
    experts = defaultdict(set)
    for post_id, expert_id in skips_in(study).values_list("post", "expert"):
        experts[post_id].add(expert_id)
    return experts


def barred_from(study: Study, question_id: int) -> dict[int, set[int]]:
    """The ids of the experts who cannot be asked this one question of each post.

    They have been asked it, had the post as gold, or gave it another label, which their answer would follow.
    """
    had = handed_out().filter(Q(question=question_id) | ~Q(gold_label=""), expert__study=study)
    labels = Label.objects.current(study).filter(rater__user__isnull=False).exclude(value__in=NO_OPINION)
    differing = labels.filter(post__study=study, post__status__in=JUDGED).exclude(value=F("post__label"))
    experts = defaultdict(set)
    for post_id, expert_id in [*had.values_list("post", "expert"), *differing.values_list("post", "rater")]:
        experts[post_id].add(expert_id)
    return experts


def counted(group: QuerySet[Any, Any]) -> Coalesce:
    return Coalesce(Subquery(group.annotate(count=Count("*")).values("count")), 0)


def batches_with_progress(study: Study) -> QuerySet[Any]:
    """Each has `pending`, `labelled` and `skipped`, and a `question_id`. Withdrawn ones are left out."""

    def count(state: str) -> Coalesce:
        return counted(Assignment.objects.filter(batch=OuterRef("id"), state=state).values("batch"))

    return (
        study.batches.filter(Exists(handed_out().filter(batch=OuterRef("id"))))
        .select_related("expert", "round")
        .annotate(
            question_id=Subquery(Assignment.objects.filter(batch=OuterRef("id")).values("question")[:1])
        )
        .annotate(**{state: count(state) for state in ("pending", "labelled", "skipped")})
    )


def rounds_with_progress(study: Study) -> QuerySet[Any]:
    """Each has counts of its `posts`, of those drawn `by_chance`, and of those `labelled` by now."""

    def count(**conditions: Any) -> Coalesce:
        return counted(Draw.objects.filter(round=OuterRef("id"), **conditions).values("round"))

    counts = {
        "posts": count(),
        "by_chance": count(probability__isnull=False),
        # Naming the study lets the index of statuses pass over the unlabelled posts.
        "labelled": count(post__study=study, post__status__in=JUDGED),
    }
    return study.rounds.annotate(**counts).filter(Q(posts__gt=0)).order_by("number")
