from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import NO_OPINION, NON_XENOPHOBIC, Assignment, Choice, Label, Member, Post, Status
from annotation.posts.blindness import posts_open_to

# Below this held-out score a post stays in the queue of suspected misses, but is not counted as work to do.
DOUBTFUL = 0.3


@dataclass(frozen=True)
class Queue:
    title: Any
    purpose: Any
    # Otherwise its tab shows only while it has work.
    always_shown: bool = True


QUEUES = {
    "disputes": Queue(_("Disputes"), _("Experts disagreed, or one was unsure.")),
    "second-pass": Queue(
        _("Second pass"), _("Labelled xenophobic. Each needs a second look before it is final.")
    ),
    "questions": Queue(
        _("Questions"), _("Experts gave different answers to a question."), always_shown=False
    ),
    "notes": Queue(_("Skipped with a note"), _("An expert skipped these, and said why."), always_shown=False),
    "misses": Queue(
        _("Suspected misses"),
        _("Labelled non-xenophobic, but the model has doubts. The most doubtful come first."),
    ),
}


def labelled_by(member: Member) -> QuerySet[Label]:
    return member.labels.exclude(value__in=NO_OPINION)


def posts_to_review(reviewer: Member, queue: str, min_doubt: float = 0) -> QuerySet[Post]:
    study = reviewer.study
    posts = posts_open_to(reviewer).filter(erased=False)
    if not study.allow_self_review:
        posts = posts.filter(~Exists(labelled_by(reviewer).filter(post=OuterRef("id"))))
    if queue == "misses":
        return posts.filter(
            status=Status.FINAL,
            label=NON_XENOPHOBIC,
            reviewed=False,
            suggestions__study=study,
            suggestions__version=study.model_version,
            suggestions__held_out_score__gte=min_doubt,
        ).order_by("-suggestions__held_out_score")
    # Each reviewer gets an order of their own, so that two at work together seldom meet.
    own_order = F("id") * (reviewer.id * 7919 % 10_007) % 10_007
    if queue == "questions":
        posts = posts.filter(id__in=Post.objects.filter(answers_disputed=True).values("id"))
    elif queue == "notes":
        noted = Label.objects.filter(
            post=OuterRef("post"), rater=OuterRef("expert"), value=Choice.SKIP, gold=False
        )
        skips = Assignment.objects.filter(
            Exists(noted.exclude(note="")), expert__study=study, state=Assignment.State.SKIPPED
        )
        posts = posts.filter(id__in=skips.values("post"), reviewed=False)
    else:
        posts = posts.filter(status=Status.DISPUTED if queue == "disputes" else Status.PROVISIONAL)
    return posts.order_by(own_order, "id")


def backlog(reviewer: Member) -> dict[str, int]:
    return {queue: posts_to_review(reviewer, queue, DOUBTFUL).count() for queue in QUEUES}
