"""How fast labels come in, and when the work will be done at that rate."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from math import ceil

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from annotation.models import NO_OPINION, Label, Study

# Two whole weeks, so that weekends weigh the same on whichever day one looks.
RECENT_DAYS = 14
# Longer than this, the expert was away from the screen.
LONGEST_LOOK_SECONDS = 300


@dataclass
class Pace:
    """The recent work of one expert, or of the whole team."""

    by_day: Counter[date] = field(default_factory=Counter)
    timed_labels: int = 0
    seconds: float = 0
    # Someone who started yesterday has not been idle for the twelve days before.
    started_earlier: bool = False

    @property
    def days(self) -> list[date]:
        today = timezone.localdate()
        first = first_recent_day() if self.started_earlier else min([today, *self.by_day])
        return [first + timedelta(days=number) for number in range((today - first).days + 1)]

    @property
    def labels_a_day(self) -> float:
        return self.by_day.total() / len(self.days)

    @property
    def seconds_a_label(self) -> float | None:
        return self.seconds / self.timed_labels if self.timed_labels else None

    def finish(self, pending: int) -> date | None:
        if not pending or not self.labels_a_day:
            return None
        today = timezone.localdate()
        return today + timedelta(days=min(ceil(pending / self.labels_a_day), (date.max - today).days))


def first_recent_day() -> date:
    return timezone.localdate() - timedelta(days=RECENT_DAYS - 1)


def labels_made_here(study: Study) -> QuerySet[Label]:
    """Labels from a file would show as a burst of work on the day of the import."""
    answers = Label.objects.of(study).exclude(value__in=NO_OPINION)
    return answers.filter(guidelines_version__isnull=False)


def paces_of(study: Study) -> tuple[Pace, dict[int, Pace], int]:
    """The team's pace, each rater's by id, and the number of labels from before the recent days."""
    since = timezone.make_aware(datetime.combine(first_recent_day(), time.min))
    labels = labels_made_here(study)
    earlier = dict(labels.filter(created_at__lt=since).values_list("rater").annotate(Count("id")))
    timed = Q(seconds__lte=LONGEST_LOOK_SECONDS)
    recent = (
        labels.filter(created_at__gte=since)
        .values_list("rater", TruncDate("created_at"))
        .annotate(count=Count("*"), timed=Count("id", filter=timed), spent=Sum("seconds", filter=timed))
    )
    team = Pace(started_earlier=bool(earlier))
    raters: dict[int, Pace] = defaultdict(Pace, {rater: Pace(started_earlier=True) for rater in earlier})
    for rater, day, count, timed_labels, seconds in recent:
        for pace in (team, raters[rater]):
            pace.by_day[day] += count
            pace.timed_labels += timed_labels
            pace.seconds += seconds or 0
    return team, raters, sum(earlier.values())
