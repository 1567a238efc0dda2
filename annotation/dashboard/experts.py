"""Each expert's progress and quality. A skipped post counts as done, and never as a mistake."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, F, Max, Min, Q

from annotation.dashboard.pace import Pace
from annotation.models import NO_OPINION, Assignment, Decision, Label, Study, Verdict


@dataclass(frozen=True)
class Share:
    count: int = 0
    total: int = 0

    @property
    def share(self) -> float | None:
        return self.count / self.total if self.total else None


@dataclass(frozen=True)
class ExpertFigures:
    id: int
    name: str
    discipline: str
    active: bool
    progress: Share
    pending: int
    labels_a_day: float
    seconds_a_label: float | None
    finish: date | None
    gold: Share
    overturned: Share


def experts_figures(study: Study, paces: dict[int, Pace]) -> list[ExpertFigures]:
    """The experts, and anyone else who was given posts or whose labels were reviewed."""
    states, gold, overturned = assignment_states(study), gold_accuracy(study), overturn_rates(study)
    figures = []
    for member in study.members.all():
        if not (member.is_expert or member.id in states or member.id in overturned):
            continue
        assigned, pending = states[member.id].total(), states[member.id][Assignment.State.PENDING]
        pace = paces.get(member.id, Pace())
        figures.append(
            ExpertFigures(
                id=member.id,
                name=member.name,
                discipline=member.group,
                active=member.is_expert,
                progress=Share(assigned - pending, assigned),
                pending=pending,
                labels_a_day=pace.labels_a_day,
                seconds_a_label=pace.seconds_a_label,
                finish=pace.finish(pending) if member.is_expert else None,
                gold=gold.get(member.id, Share()),
                overturned=overturned.get(member.id, Share()),
            )
        )
    return figures


def assignment_states(study: Study) -> dict[int, Counter[str]]:
    assignments = Assignment.objects.filter(expert__study=study).exclude(state=Assignment.State.WITHDRAWN)
    states: dict[int, Counter[str]] = defaultdict(Counter)
    for expert, state, count in assignments.values_list("expert", "state").annotate(count=Count("*")):
        states[expert][state] = count
    return states


def gold_accuracy(study: Study) -> dict[int, Share]:
    """Only the first answer counts: after it, the expert may have seen the known one."""
    answers = Label.objects.of(study).filter(gold=True).exclude(value__in=NO_OPINION)
    first_ids = answers.values("post", "rater").annotate(first=Min("id")).values("first")
    rows = (
        Label.objects.filter(id__in=first_ids, post__assignments__expert=F("rater"))
        .values_list("rater")
        .annotate(right=Count("id", filter=Q(value=F("post__assignments__gold_label"))), answered=Count("id"))
    )
    return {rater: Share(right, answered) for rater, right, answered in rows}


def overturn_rates(study: Study) -> dict[int, Share]:
    """Of a rater's current labels that a reviewer has seen, those that the latest decision contradicts."""
    latest_ids = Decision.objects.filter(study=study).values("post").annotate(last=Max("id")).values("last")
    rows = (
        Label.objects.current(study)
        .filter(
            gold=False,
            value__in=Verdict.values,
            post__decisions__in=latest_ids,
            post__decisions__created_at__gte=F("created_at"),
        )
        .values_list("rater")
        .annotate(upheld=Count("id", filter=Q(value=F("post__decisions__value"))), decided=Count("id"))
    )
    return {rater: Share(decided - upheld, decided) for rater, upheld, decided in rows}
