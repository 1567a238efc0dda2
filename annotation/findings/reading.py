"""Which themes and patterns the model sees in the posts that the team labelled xenophobic."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.batches.frame import Array
from annotation.findings import wording
from annotation.findings.estimates import Proportion, proportion_among
from annotation.findings.evidence import Evidence
from annotation.models import Suggestion, SuggestionPattern
from annotation.posts.model_card import model_themes

MOST_SHOWN = 6
MOST_SPANS = 6
EXAMPLES = 3
# Past this many posts, evenly spaced ones are read.
MOST_READ = 2000
POSTS_IN_A_SPAN = 25


@dataclass(frozen=True)
class Trait:
    # Completes “a post that…”.
    reads: str
    overall: Proportion
    by_span: list[Proportion | None]
    example_ids: list[int]

    @property
    def parts(self) -> list[Proportion | None]:
        return [self.overall, *self.by_span]


@dataclass(frozen=True)
class Reading:
    version: int
    posts: int
    spans: list[str]
    themes: list[Trait]
    patterns: list[Trait]

    @property
    def example_ids(self) -> set[int]:
        return {post_id for trait in (*self.themes, *self.patterns) for post_id in trait.example_ids}

    def as_dict(self) -> dict[str, Any]:
        def described(trait: Trait) -> dict[str, Any]:
            shares = [part and part.share for part in trait.by_span]
            return {
                "reads": trait.reads,
                **vars(trait.overall),
                "by_span": shares,
                "examples": trait.example_ids,
            }

        traits = {name: list(map(described, getattr(self, name))) for name in ("themes", "patterns")}
        return vars(self) | traits


def reading_of(evidence: Evidence, weights: Array, period: str, with_examples: bool) -> Reading | None:
    """Of the posts that have a weight."""
    study, census = evidence.study, evidence.census
    posts = np.flatnonzero(weights)
    ids = census.ids[evidence.survey.sources[posts]]
    distinct = np.unique(ids)
    step = len(distinct) // MOST_READ + 1
    weights = weights * step
    themes = {theme.number: theme.reads for theme in model_themes(study)}
    patterns = pattern_families(evidence)
    with_theme: dict[str, list[int]] = defaultdict(list)
    with_pattern: dict[str, list[int]] = defaultdict(list)
    scores: dict[int, float] = {}
    some = distinct[::step].tolist()
    opinions = Suggestion.objects.filter(version=study.model_version, post__in=some).exclude(score=None)
    for post_id, score, *numbers in opinions.values_list("post", "score", "themes", "patterns"):
        scores[post_id] = score or 0
        for words, found, text in zip((themes, patterns), (with_theme, with_pattern), numbers, strict=True):
            for name in {words[number] for number in words.keys() & map(int, text.split())}:
                found[name].append(post_id)
    scored = np.isin(ids, list(scores))
    posts, ids = posts[scored], ids[scored]
    names, spans = spans_of(evidence, posts, period)

    def traits(found: dict[str, list[int]]) -> list[Trait]:
        marks = {name: np.isin(ids, post_ids) for name, post_ids in found.items()}
        shown = []
        for name in sorted(marks, key=lambda name: (-weights[posts][marks[name]].sum(), name))[:MOST_SHOWN]:
            overall, *by_span = (
                proportion_among(marks[name][rows], weights[posts][rows], ids[rows])
                for rows in (np.full(len(spans), True), *(spans == span for span in range(len(names))))
            )
            if overall:
                examples = examples_among(found[name], scores) if with_examples else []
                shown.append(Trait(name, overall, by_span, examples))
        return shown

    reading = Reading(study.model_version, len(scores), names, traits(with_theme), traits(with_pattern))
    return reading if reading.themes or reading.patterns else None


def pattern_families(evidence: Evidence) -> dict[int, str]:
    """Those that vote for xenophobic. Patterns that differ only in degree get the broadest one's words."""
    study = evidence.study
    voters = SuggestionPattern.objects.filter(study=study, version=study.model_version, contribution__gt=0)
    broadest: dict[str | int, str] = {}
    return {
        pattern.number: broadest.setdefault(pattern.family or pattern.number, pattern.sentence)
        for pattern in voters.order_by("-support_xenophobic", "number")
    }


def examples_among(post_ids: list[int], scores: dict[int, float]) -> list[int]:
    """Spread over the model's scores, since the highest would be the same few posts for every trait."""
    ranked = sorted(post_ids, key=lambda post_id: (-scores[post_id], post_id))
    return list(
        dict.fromkeys(ranked[len(ranked) * place // (EXAMPLES + 1)] for place in range(1, EXAMPLES + 1))
    )


def spans_of(evidence: Evidence, posts: Array, period: str) -> tuple[list[str], Array]:
    """Runs of weeks or months with about equally many of these posts, and the run that each post is in."""
    if not period:
        return [], np.full(len(posts), -1)
    grouping = evidence.census.grouping(period)
    dated = evidence.census.days[posts] > 0
    periods, counts = np.unique(grouping.groups[posts][dated], return_counts=True)
    wanted = min(MOST_SPANS, int(counts.sum()) // POSTS_IN_A_SPAN)
    middles = (np.cumsum(counts) - counts / 2) / max(int(counts.sum()), 1)
    _, span_of_period = np.unique((middles * wanted).astype(int), return_inverse=True)
    spans = np.full(len(grouping.names), -1)
    spans[periods] = span_of_period
    runs = [periods[span_of_period == span] for span in np.unique(span_of_period)]
    names = [wording.span(grouping.names[run[0]], grouping.names[run[-1]], period) for run in runs]
    return names if len(names) > 1 else [], spans[grouping.groups[posts]]
