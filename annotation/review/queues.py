from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.access import posts_open_to
from annotation.models import NO_OPINION, NON_XENOPHOBIC, Label, Member, Post, Status

# Below this held-out score a post stays in the queue of suspected misses, but is not counted as work to do.
DOUBTFUL = 0.3


@dataclass(frozen=True)
class Queue:
    title: str
    purpose: str


QUEUES = {
    "disputes": Queue("Disputes", "Experts disagreed, or one was unsure."),
    "second-pass": Queue("Second pass", "Labelled xenophobic. Each needs a second look before it is final."),
    "misses": Queue(
        "Suspected misses", "Labelled non-xenophobic, but the model has doubts. The most doubtful come first."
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
    status = Status.DISPUTED if queue == "disputes" else Status.PROVISIONAL
    return posts.filter(status=status).order_by(own_order, "id")


def backlog(reviewer: Member) -> dict[str, int]:
    return {queue: posts_to_review(reviewer, queue, DOUBTFUL).count() for queue in QUEUES}
