"""The figures that the page and the API both show."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from django.db.models import Count
from django.utils import timezone

from annotation.dashboard.experts import ExpertFigures, Share, experts_figures
from annotation.dashboard.pace import paces_of
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Assignment, Batch, Member, Post, Status, Study

if TYPE_CHECKING:
    from annotation.findings.estimates import Estimate


@dataclass(frozen=True)
class PostCounts:
    total: int
    xenophobic: int
    non_xenophobic: int
    provisional: int
    disputed: int
    duplicates: int
    # Of all the posts. The share among the labelled ones says little, once a model has picked some.
    estimate: Estimate

    @property
    def labelled(self) -> int:
        return self.xenophobic + self.non_xenophobic + self.disputed

    @property
    def backlog(self) -> int:
        return self.provisional + self.disputed

    @property
    def xenophobic_share(self) -> float | None:
        return self.estimate.share


@dataclass(frozen=True)
class Day:
    date: date
    labels: int
    labels_so_far: int


@dataclass(frozen=True)
class OverdueBatch:
    number: int
    expert: str
    due: date
    pending: int


@dataclass(frozen=True)
class Overview:
    posts: PostCounts
    progress: Share
    pending: int
    labels_a_day: float
    seconds_a_label: float | None
    finish: date | None
    days: list[Day]
    overdue: list[OverdueBatch]
    experts: list[ExpertFigures]


def overview_of(member: Member) -> Overview:
    study = member.study
    team, paces, labels_so_far = paces_of(study)
    experts = experts_figures(study, paces)
    pending = sum(expert.pending for expert in experts)
    assigned = sum(expert.progress.total for expert in experts)
    days = []
    for day in team.days:
        labels_so_far += team.by_day[day]
        days.append(Day(day, team.by_day[day], labels_so_far))
    return Overview(
        posts=post_counts(member),
        progress=Share(assigned - pending, assigned),
        pending=pending,
        labels_a_day=team.labels_a_day,
        seconds_a_label=team.seconds_a_label,
        finish=team.finish(pending),
        days=days,
        overdue=overdue_batches(study),
        experts=experts,
    )


def post_counts(member: Member) -> PostCounts:
    from annotation.findings.evidence import evidence_for

    study = member.study
    # Naming the other statuses lets the index pass over the unlabelled posts, which may be a million.
    touched = Post.objects.of(study).filter(status__in=set(Status) - {Status.UNLABELLED})
    statuses: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    for status, label, count in touched.values_list("status", "label").annotate(count=Count("*")):
        statuses[status] += count
        if status != Status.DUPLICATE:
            labels[label] += count
    return PostCounts(
        total=study.post_count,
        xenophobic=labels[XENOPHOBIC],
        non_xenophobic=labels[NON_XENOPHOBIC],
        provisional=statuses[Status.PROVISIONAL],
        disputed=statuses[Status.DISPUTED],
        duplicates=statuses[Status.DUPLICATE],
        estimate=evidence_for(member).xenophobic.whole(),
    )


def overdue_batches(study: Study) -> list[OverdueBatch]:
    rows = (
        Batch.objects.filter(
            study=study, due__lt=timezone.localdate(), assignments__state=Assignment.State.PENDING
        )
        .values_list("number", "expert__name", "due")
        .annotate(Count("assignments"))
        .order_by("due", "number")
    )
    return [OverdueBatch(*row) for row in rows]
