"""The findings, as the page, the report, the API and the command give them."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np

from annotation.agreement.report import comparable_questions
from annotation.batches.census import FIELDS_PREPARED, Grouping
from annotation.batches.choosing import depends_on_the_work
from annotation.batches.frame import Array
from annotation.batches.upkeep import OWN_COLUMNS
from annotation.codebook.book import Option
from annotation.errors import Refused
from annotation.findings import wording
from annotation.findings.asking import Asked, groupings_of
from annotation.findings.estimates import Difference, Estimate, Proportion, proportion_among
from annotation.findings.estimator import Groups, Outcome
from annotation.findings.evidence import Answers, Evidence, evidence_for
from annotation.findings.reading import Reading, reading_of
from annotation.findings.survey import LEAST_LABELS
from annotation.models import Member
from annotation.posts.blindness import check_search, decides_without_model, note_seen

# The page starts with weeks for posts that span fewer days than this.
MONTHS_FROM = 92
# It starts with the first field that has no more values than this.
FEW_VALUES = 30


@dataclass(frozen=True)
class Group:
    # Empty for the posts that have no value.
    value: str
    name: str
    estimate: Estimate

    @property
    def in_brief(self) -> str:
        return wording.in_brief(self.estimate)


@dataclass(frozen=True)
class Comparison:
    first: Group
    second: Group
    difference: Difference | None
    sentence: str


@dataclass(frozen=True)
class OptionShare:
    option: Option
    # Of all the posts, and of those that are asked the question.
    estimate: Estimate
    of_asked: Proportion | None

    @property
    def in_brief(self) -> tuple[str, str]:
        return wording.in_brief(self.of_asked), wording.in_brief(self.estimate)


class Findings:
    """Each part is worked out when it is first read."""

    def __init__(self, evidence: Evidence, asked: Asked, with_examples: bool = True) -> None:
        self.with_examples = with_examples
        self.evidence, self.asked, self.study, self.census = evidence, asked, evidence.study, evidence.census
        self.chosen = self.census.passing(asked.post_filter)
        self.subject = wording.Subject(asked.question, asked.option, asked.post_filter.describe(self.study))

    def with_defaults(self) -> Findings:
        """What the page shows unasked: time, a field, and the first question."""
        asked, days = self.asked, self.census.days[self.chosen]
        if not asked.period and days.any():
            asked = replace(asked, period="month" if np.ptp(days[days > 0]) >= MONTHS_FROM else "week")
        fields = [by for by, _ in groupings_of(self.study) if by not in OWN_COLUMNS][:FIELDS_PREPARED]
        for by in () if asked.by else (*fields, *OWN_COLUMNS):
            if 1 < np.count_nonzero(np.bincount(self.census.grouping(by).groups[self.chosen])) <= FEW_VALUES:
                asked = replace(asked, by=by)
                break
        self.asked = replace(
            asked, question=asked.question or next(iter(comparable_questions(self.study)), None)
        )
        return self

    @cached_property
    def answers(self) -> Answers:
        assert self.asked.question
        return Answers(self.evidence, self.asked.question)

    @cached_property
    def outcome(self) -> Outcome:
        return self.answers.outcome(self.asked.option) if self.asked.option else self.evidence.xenophobic

    @property
    def only_counts(self) -> bool:
        return depends_on_the_work(self.asked.post_filter)

    def within(self, groups: Array, count: int) -> Groups:
        return Groups(self.evidence.survey, np.where(self.chosen, groups, -1), count, self.only_counts)

    @cached_property
    def together(self) -> Groups:
        return self.within(np.zeros(len(self.chosen), np.int8), 1)

    @cached_property
    def whole(self) -> Estimate:
        return self.together.estimates(self.outcome)[0]

    @property
    def sentence(self) -> str:
        return wording.headline(self.whole, self.subject)

    @property
    def in_brief(self) -> tuple[str, str]:
        return wording.in_large_type(self.whole)

    @property
    def wants_a_round(self) -> bool:
        whole = self.whole
        return bool(whole.posts and (whole.share is None or whole.uncovered)) and not self.only_counts

    @cached_property
    def unfinished(self) -> int:
        return self.evidence.unfinished(self.chosen)

    @cached_property
    def notes(self) -> list[str]:
        """What limits the figure."""
        notes = [wording.ONLY_COUNTS] if self.only_counts and self.whole.share is None else []
        if self.whole.share is not None:
            notes += [self.uncovered_note, wording.unsettled(self.whole, self.subject)]
        return [note for note in notes if note]

    @property
    def uncovered_note(self) -> str:
        if not self.whole.uncovered:
            return ""
        ids = self.census.ids[self.chosen & ~self.evidence.survey.covered & self.evidence.survey.counted]
        imports = self.study.imports.filter(undone_at=None).order_by("id")
        spans = imports.values_list("name", "after_post_id", "last_post_id")
        names = [name for name, *span in spans if np.ptp(np.searchsorted(ids, span, side="right"))]
        return wording.uncovered(self.whole.uncovered, list(dict.fromkeys(names)))

    def grouped(self, by: str) -> list[Group]:
        if not by:
            return []
        grouping = self.census.grouping(by)
        estimates = self.within(grouping.groups, len(grouping.names)).estimates(self.outcome)
        pairs = zip(grouping.names, estimates, strict=True)
        groups = [Group(value, wording.name_of(value, by), found) for value, found in pairs if found.posts]
        return sorted(groups, key=lambda group: not group.value)

    @cached_property
    def groups(self) -> list[Group]:
        return self.grouped(self.asked.by)

    @cached_property
    def timeline(self) -> list[Group]:
        return self.grouped(self.asked.period)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        asked, found = self.asked, []
        if asked.event:
            found.append(self.before_and_after(asked.event))
        if asked.first:
            grouping = self.census.grouping(asked.by)
            one, other = (place_in(grouping, value, asked.by) for value in (asked.first, asked.second))
            sides = np.select([grouping.groups == one, grouping.groups == other], [0, 1], -1)
            names = [(value, wording.name_of(value, asked.by)) for value in (asked.first, asked.second)]
            found.append(self.compared(sides, names, [f"for “{name}”" for _, name in names]))
        return found

    def before_and_after(self, event: date) -> Comparison:
        days, day = self.census.days, wording.day(event)
        names = [("before", f"Before {day}"), ("after", f"From {day} on")]
        sides = np.where(days > 0, days >= event.toordinal(), -1)
        return self.compared(sides, names, [f"before {day}", "from that day on"])

    def compared(self, sides: Array, names: list[tuple[str, str]], phrases: list[str]) -> Comparison:
        first, second, difference = self.within(sides, 2).compare(self.outcome)
        sentence = wording.comparison(first, second, difference, phrases, self.subject)
        return Comparison(Group(*names[0], first), Group(*names[1], second), difference, sentence)

    def weights_of(self, posts: Array) -> Array:
        """Of these labelled posts and their near-copies among those chosen. Without an estimate, 1 each."""
        survey = self.evidence.survey
        sampled = self.whole.share is not None and not self.whole.counted
        return (survey.known & self.chosen & posts[survey.sources]) * (
            self.evidence.weights if sampled else 1.0
        )

    @cached_property
    def options(self) -> list[OptionShare]:
        if not (self.asked.question and self.answers.answered.any()):
            return []
        weights = self.weights_of(self.answers.answered)
        posts = np.flatnonzero(weights)
        sources = self.evidence.survey.sources[posts]
        shares = []
        for option in self.asked.question.options:
            chose = self.answers.chose(option)
            if chose.any() or not option.retired:
                [estimate] = self.together.estimates(self.answers.outcome(option))
                of_asked = proportion_among(chose[sources], weights[posts], sources, estimate.unseen)
                shares.append(OptionShare(option, estimate, None if estimate.share is None else of_asked))
        return shares

    @property
    def unanswered_note(self) -> str:
        return wording.unanswered(int((self.answers.missing & self.chosen).sum()))

    @cached_property
    def reading(self) -> Reading | None:
        if not self.study.model_version or self.whole.share is None:
            return None
        posts = self.answers.chose(self.asked.option) if self.asked.option else self.evidence.is_xenophobic
        return reading_of(self.evidence, self.weights_of(posts), self.asked.period, self.with_examples)

    def as_dict(self) -> dict[str, Any]:
        def group(found: Group) -> dict[str, Any]:
            return {"value": found.value or None, **numbers_of(found.estimate)}

        return {
            **numbers_of(self.whole),
            "sentence": self.sentence,
            "notes": [*self.notes, wording.WHAT_IT_IS_OF],
            "rounds": [part.number for part in self.evidence.survey.parts],
            "groups": [group(found) for found in self.groups],
            "timeline": [group(found) for found in self.timeline],
            "comparisons": [
                {
                    "groups": [group(found.first), group(found.second)],
                    "difference": found.difference and found.difference.value,
                    "interval": found.difference and found.difference.interval,
                    "sentence": found.sentence,
                }
                for found in self.comparisons
            ],
            "options": [
                {
                    "value": found.option.name,
                    **numbers_of(found.estimate),
                    "share_of_asked": found.of_asked and found.of_asked.share,
                    "interval_of_asked": found.of_asked and found.of_asked.interval,
                }
                for found in self.options
            ],
            "model_reading": self.reading and self.reading.as_dict(),
        }


def findings_for(member: Member, asked: Asked) -> Findings:
    check_search(member, asked.post_filter)
    # An example says what the model read in that post.
    return Findings(evidence_for(member), asked, with_examples=not decides_without_model(member))


def note_shown(member: Member, findings: Findings) -> None:
    """The examples give their labels away, and so does a figure of very few posts."""
    labelled = findings.census.ids[findings.chosen & findings.evidence.labelled]
    note_seen(member, labelled.tolist() if len(labelled) < LEAST_LABELS else [])
    if member.is_expert and findings.reading:
        note_seen(member, findings.reading.example_ids)


def numbers_of(estimate: Estimate) -> dict[str, Any]:
    names = ("posts", "share", "interval", "number", "number_interval", "counted", "labelled", "drawn")
    return {name: getattr(estimate, name) for name in (*names, "uncovered", "unsettled", "unsettled_range")}


def place_in(grouping: Grouping, value: str, by: str) -> int:
    if value not in grouping.names:
        known = ", ".join(name for name in grouping.names[:20] if name) or "none"
        raise Refused(f"No post has “{value}” as its {wording.grouping_name(by)}. Some values are: {known}.")
    return grouping.names.index(value)
