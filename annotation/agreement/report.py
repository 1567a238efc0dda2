"""A study's agreement, as the page, the API, the command and releases give it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from django.utils import timezone

from annotation.access import blind_assignments
from annotation.agreement import groups
from annotation.agreement.groups import Comparison, Figures
from annotation.agreement.ratings import Ratings, calibration_rounds, first_blind_ratings
from annotation.agreement.statistics import alpha_interval, count_units
from annotation.agreement.wording import FEW_POSTS, explain
from annotation.models import Member, Study


@dataclass(frozen=True)
class RoundFigures(Figures):
    number: int
    date: date


@dataclass(frozen=True)
class Agreement(Figures):
    alpha_interval: tuple[float, float] | None
    raters: int
    sentence: str
    pairs: list[Comparison]
    disciplines: list[Comparison]
    rounds: list[RoundFigures]
    # Labelled posts that the person who asked has yet to label.
    posts_left_out: int

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return vars(self) | {
            "alpha_interval": self.alpha_interval and list(self.alpha_interval),
            "pairs": [dict(vars(pair)) for pair in self.pairs],
            "disciplines": [asdict(comparison) for comparison in self.disciplines],
            "rounds": [asdict(held) | {"date": held.date.isoformat()} for held in self.rounds],
        }


def agreement_for(member: Member) -> Agreement:
    """Without the member's own pending posts: the figures of a small round would give their labels away."""
    return agreement_of(member.study, without=blind_assignments(member).values_list("post", flat=True))


def agreement_of(study: Study, without: Iterable[int] = ()) -> Agreement:
    posts = first_blind_ratings(study)
    left_out = posts.keys() & without
    for post in left_out:
        del posts[post]
    members = study.members.in_bulk()
    patterns = groups.count_patterns(posts.values())
    units = groups.units_of(patterns)
    overall = Figures(**groups.measure(units))
    raters = groups.shared_posts_by_rater(patterns)
    busiest = {rater: members[rater].name for rater, _ in raters.most_common(groups.MOST_PAIRED_RATERS)}
    return Agreement(
        **vars(overall),
        alpha_interval=alpha_interval(units) if overall.posts >= FEW_POSTS else None,
        raters=len(raters),
        sentence=explain(overall),
        pairs=groups.by_pair(patterns, busiest),
        disciplines=groups.by_discipline(patterns, members),
        rounds=rounds_of(study, posts),
        posts_left_out=len(left_out),
    )


def rounds_of(study: Study, posts: dict[int, Ratings]) -> list[RoundFigures]:
    figures = []
    for number, held in enumerate(calibration_rounds(study), start=1):
        units = count_units(posts[post].values() for post in held.post_ids if post in posts)
        day = timezone.localdate(held.started_at)
        figures.append(RoundFigures(**groups.measure(units), number=number, date=day))
    return figures
