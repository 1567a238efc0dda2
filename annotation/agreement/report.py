"""A study's agreement, as the page, the API, the command and releases give it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import orjson
from django.utils import timezone

from annotation.agreement import groups, rates
from annotation.agreement.groups import Comparison, Figures
from annotation.agreement.options import Confusion, OptionFigures, by_option, confusions
from annotation.agreement.ratings import Ratings, calibration_rounds, independent_ratings
from annotation.agreement.statistics import Scale, alpha_interval, coefficients, count_units
from annotation.agreement.wording import FEW_POSTS, explain, explain_gap
from annotation.codebook.book import Kind, Question
from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.models import XENOPHOBIC, Member, Study
from annotation.posts.blindness import hidden_ids


@dataclass(frozen=True)
class RoundFigures(Figures):
    number: int
    date: date


@dataclass(frozen=True)
class Agreement(Figures):
    # The name of a question of the codebook, or None for the label.
    question: str | None
    metric: str
    alpha_interval: tuple[float, float] | None
    alpha_nominal: float | None
    raters: int
    sentence: str
    options: list[OptionFigures]
    confusions: list[Confusion]
    rater_rates: list[rates.Rate]
    group_rates: list[rates.Rate]
    group_sentence: str
    pairs: list[Comparison]
    groups: list[Comparison]
    rounds: list[RoundFigures]
    # Labelled posts that the person who asked has yet to label.
    posts_left_out: int

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        found = orjson.loads(orjson.dumps(self))
        found["disciplines"] = found.pop("groups")
        if self.question:
            for figures in (found, *found["pairs"], *found["disciplines"], *found["rounds"]):
                figures["prevalence"] = None
        return found


def agreement_for(member: Member, question: str = "") -> Agreement:
    """Without the member's own pending posts: the figures of a small round would give their labels away."""
    return agreement_of(member.study, question, hidden_ids(member))


def agreement_of(study: Study, question: str = "", without: Iterable[int] = ()) -> Agreement:
    """On the label, or on the codebook's question of that name."""
    asked = comparable_question(study, question) if question else None
    posts = independent_ratings(study, asked)
    left_out = posts.keys() & without
    for post in left_out:
        del posts[post]
    names = [option.name for option in asked.options] if asked else []
    scale = names if asked and asked.kind == Kind.SCALE else []

    members = study.members.in_bulk()
    patterns = groups.count_patterns(posts.values())
    units = groups.units_of(patterns)
    overall = Figures(**groups.measure(units, scale))
    interval = alpha_interval(units, scale) if overall.posts >= FEW_POSTS else None
    raters = groups.shared_posts_by_rater(patterns)
    busiest = {rater: members[rater].name for rater, _ in raters.most_common(groups.MOST_PAIRED_RATERS)}
    options = by_option(units, names, with_intervals=overall.posts >= FEW_POSTS)
    rated = [row.option for row in options] if asked else [XENOPHOBIC]
    return Agreement(
        **vars(overall),
        question=asked.name if asked else None,
        metric="ordinal" if scale else "nominal",
        alpha_interval=interval,
        alpha_nominal=coefficients(units).alpha,
        raters=len(raters),
        sentence=explain(overall, interval),
        options=options,
        confusions=confusions(units, names) if asked else [],
        rater_rates=rates.rater_rates(patterns, members, rated),
        group_rates=rates.group_rates(patterns, members, rated),
        group_sentence=explain_gap(rates.clearest_gap(patterns, members, rated)),
        pairs=groups.by_pair(patterns, busiest, scale),
        groups=groups.by_group(patterns, members, scale),
        rounds=rounds_of(study, posts, scale),
        posts_left_out=len(left_out),
    )


def comparable_questions(study: Study) -> list[Question]:
    return [question for question in codebook_of(study).questions if question.kind != Kind.TEXT]


def comparable_question(study: Study, name: str) -> Question:
    question = codebook_of(study).question_named(name)
    if question is None:
        known = ", ".join(question.name for question in comparable_questions(study)) or "none yet"
        raise Refused(f"The codebook has no question called “{name}”. Its questions with options: {known}.")
    if question.kind == Kind.TEXT:
        raise Refused(f"“{question.name}” is answered in free text, on which agreement cannot be measured.")
    return question


def rounds_of(study: Study, posts: dict[int, Ratings], scale: Scale) -> list[RoundFigures]:
    figures = []
    for held in calibration_rounds(study):
        units = count_units(posts[post].values() for post in held.post_ids if post in posts)
        day = timezone.localdate(held.started_at)
        figures.append(RoundFigures(**groups.measure(units, scale), number=held.number, date=day))
    return figures
