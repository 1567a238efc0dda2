"""The share of posts that have some property, with a 95% interval, in any groups of them. Plain Python."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, expit

from annotation.batches.frame import LOGITS, Array
from annotation.findings.survey import LEAST_LABELS, Survey

TAILS = np.array([0.025, 0.975])
# How far the share among posts that nobody could settle may lie from the guess, as a standard deviation.
DOUBT_OF_A_GUESS = 0.25
# With no more than this share of posts unlabelled, counting says enough.
FEW_UNLABELLED = 0.05


@dataclass(frozen=True)
class Estimate:
    # The posts that the share is of, and those left out because no round has covered them.
    posts: int
    uncovered: int
    # Posts with a label, how many of those have the property, and how many were drawn by chance.
    labelled: int
    labelled_yes: int
    drawn: int
    # Posts that were skipped or are in dispute.
    unsettled: int
    # None where there is too little to say.
    share: float | None = None
    interval: tuple[float, float] | None = None
    # Whether it is a count, of posts that nearly all have a label. The interval is then the two extremes.
    counted: bool = False
    # The share if none of the unsettled posts had the property, and if all had.
    unsettled_range: tuple[float, float] | None = None

    @property
    def number(self) -> int | None:
        return None if self.share is None else round(self.share * self.posts)

    @property
    def number_interval(self) -> tuple[int, int] | None:
        return self.interval and (round(self.interval[0] * self.posts), round(self.interval[1] * self.posts))


@dataclass(frozen=True)
class Proportion:
    share: float
    interval: tuple[float, float]


class Difference(NamedTuple):
    value: float
    interval: tuple[float, float]


class Outcome:
    """A property of posts, such as being xenophobic."""

    def __init__(self, survey: Survey, values: Array, guessed: Array | None = None) -> None:
        """`values` is 0 or 1 for each post with a label of its own, and between where it is `guessed`."""
        self.survey = survey
        self.values = np.where(survey.known, values[survey.sources], 0).astype(np.float32)
        self.guessed = survey.unsettled.copy()
        if guessed is not None:
            self.guessed |= survey.known & guessed[survey.sources]
        self.sure = survey.known & ~self.guessed

        # What each post is expected to be, before the drawn posts correct it.
        self.expected = self.values * (1 - survey.predicted)
        fitted = [np.zeros(0)]
        for part in survey.parts:
            posts = part.drawn.posts[survey.known[part.drawn.posts]]
            weights = part.drawn.weights[survey.known[part.drawn.posts]]
            curve = calibrated(part.levels[posts], self.values[posts], weights, survey.units[posts])
            self.expected += part.predicted * curve.astype(np.float32).take(part.levels)
            fitted += [curve[part.levels[rows.posts]] for rows in (part.drawn, *part.finished)]
        self.fitted = np.concatenate(fitted)
        posts = survey.rows.posts
        self.residuals = np.where(survey.known[posts], self.values[posts] - self.fitted, 0)

    def whole(self, chosen: Array | None = None) -> Estimate:
        groups = np.zeros(self.survey.size, int) if chosen is None else chosen.astype(int) - 1
        return Tally(self, groups, 1).estimates()[0]

    def by(self, groups: Array, count: int, count_only: bool = False) -> list[Estimate]:
        """Groups are numbered from 0. A post in none has -1.

        `count_only` is for groups that a post can get into by being drawn, for which no estimate holds.
        """
        return Tally(self, groups, count).estimates(count_only)

    def compare(
        self, groups: Array, count_only: bool = False
    ) -> tuple[Estimate, Estimate, Difference | None]:
        """Group 0, group 1, and the second's share less the first's (Newcombe 1998, with a correlation)."""
        tally = Tally(self, groups, 2)
        first, second = tally.estimates(count_only)
        if first.share is None or second.share is None or not (first.interval and second.interval):
            return first, second, None
        correlation = -1.0 if first.counted and second.counted else tally.correlation()

        def joined(one: float, other: float) -> float:
            return sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

        value = second.share - first.share
        down = joined(second.share - second.interval[0], first.interval[1] - first.share)
        up = joined(second.interval[1] - second.share, first.share - first.interval[0])
        return first, second, Difference(value, (value - down, value + up))


def calibrated(levels: Array, values: Array, weights: Array, units: Array) -> Array:
    """The chance of the property at each level of the score, by a logistic fit to the drawn posts.

    A model that learned from lopsided labels then does as well as any, and a useless one does no harm.
    """
    weights = weights * len(np.unique(units)) / weights.sum()
    posts, yes = (np.bincount(levels, part, len(LOGITS)) for part in (weights, weights * values))
    design = np.column_stack([np.ones(len(LOGITS)), LOGITS])
    # A weak pull toward the score as it is keeps the fit finite when all the labels are alike.
    prior, as_it_is = np.diag([0.02, 1.0]), np.array([0.0, 1.0])
    line = np.zeros(2)
    for _ in range(30):
        curve = expit(design @ line)
        slope = design.T @ (yes - posts * curve) - prior @ (line - as_it_is)
        step = np.linalg.solve((design.T * posts * curve * (1 - curve)) @ design + prior, slope)
        line += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-4:
            break
    return expit(design @ line)


class Tally:
    """An outcome's sums in each group. Bin 0 takes the posts that are in none."""

    def __init__(self, outcome: Outcome, groups: Array, count: int) -> None:
        self.outcome, self.survey, self.bins = outcome, outcome.survey, count + 1
        survey, rows = self.survey, self.survey.rows
        self.of_post = (groups + 1).astype(np.intp) * survey.counted
        self.of_row = self.of_post[rows.posts]

        # The weights are scaled to the number of posts that they stand for (Hájek).
        self.predicted = self.over_posts(survey.predicted)
        drawn_for = self.over_rows(rows.weights)
        self.weights = rows.weights * quotient(self.predicted, drawn_for)[self.of_row]
        self.correction = self.over_rows(self.weights * outcome.residuals)
        centred = outcome.residuals - quotient(self.correction, self.predicted)[self.of_row]

        cells, self.cell_of_row = np.unique(rows.clusters * self.bins + self.of_row, return_inverse=True)
        self.cluster_of_cell, self.of_cell = np.divmod(cells, self.bins)
        self.reach = self.weights * np.sqrt(rows.undrawn)
        self.errors = self.in_cells(self.reach * centred)

    def over_posts(self, values: Array) -> Array:
        return np.bincount(self.of_post, values, self.bins)

    def over_few(self, posts: Array, values: Array | None = None) -> Array:
        return np.bincount(self.of_post[posts], values, self.bins)

    def over_rows(self, values: Array) -> Array:
        return np.bincount(self.of_row, values, self.bins)

    def in_cells(self, values: Array) -> Array:
        return np.bincount(self.cell_of_row, values, len(self.of_cell))

    def over_cells(self, values: Array) -> Array:
        return np.bincount(self.of_cell, values, self.bins)

    def estimates(self, count_only: bool = False) -> list[Estimate]:
        outcome, survey = self.outcome, self.survey
        posts = np.bincount(self.of_post, minlength=self.bins)
        uncovered = self.over_few(np.flatnonzero(~survey.covered))
        sure, guessed = np.flatnonzero(outcome.sure), np.flatnonzero(outcome.guessed)
        labelled, yes = self.over_few(sure), self.over_few(sure, outcome.values[sure])
        unsettled = self.over_few(guessed)
        drawn = self.over_cells(self.in_cells(survey.known[survey.rows.posts]) > 0)
        total = self.over_posts(outcome.expected) + self.correction
        guessed_weight, guessed_yes = self.guesses(guessed)

        # Two numbers were fitted to each round's labels, and one to each group's.
        freedom = quotient(drawn, drawn - 1 - quotient(drawn, drawn.sum()) * len(survey.parts))
        variance = self.over_cells(self.errors**2) * np.clip(freedom, 1, 2) + self.of_frequent_posts()
        variance += self.over_posts(survey.doubt) ** 2 + (DOUBT_OF_A_GUESS * guessed_weight) ** 2
        reach = self.in_cells(self.reach)
        one_label = quotient(self.over_cells(reach**2), self.over_cells(reach))

        def estimate_of(group: int) -> Estimate:
            size, known, known_yes = int(posts[group]), int(labelled[group]), round(yes[group])
            covered = size - int(uncovered[group])
            plain = Estimate(size, size - covered, known, known_yes, int(drawn[group]), int(unsettled[group]))
            enough = drawn[group] >= LEAST_LABELS and not count_only
            if not (enough and covered > known):
                # Posts drawn here have covered nothing but themselves if all the others came later.
                return (
                    as_count(replace(plain, posts=covered) if enough else replace(plain, uncovered=0))
                    or plain
                )
            rest = covered - known
            among_rest = float(np.clip(total[group] - known_yes, 0, rest))
            without_guesses = among_rest - guessed_yes[group]
            extremes = (without_guesses, without_guesses + guessed_weight[group])
            ends = [*interval_of(among_rest, variance[group], one_label[group], rest), *extremes]
            low, high, none, every = ((known_yes + np.clip(ends, 0, rest)) / covered).tolist()
            return replace(
                plain,
                posts=covered,
                share=(known_yes + among_rest) / covered,
                interval=(low, high),
                unsettled_range=(none, every) if guessed_weight[group] else None,
            )

        return [estimate_of(group) for group in range(1, self.bins)]

    def guesses(self, guessed: Array) -> tuple[Array, Array]:
        """How many posts the guessed ones stand for, and how many of those were counted as a yes."""
        outcome, survey = self.outcome, self.survey
        in_rows = outcome.guessed[survey.rows.posts] * self.weights
        # A drawn post's weight includes the post itself.
        undrawn = survey.predicted[guessed] * ~np.isin(guessed, survey.rows.posts)
        own = np.where(survey.known[guessed], 1 - survey.predicted[guessed], undrawn)
        guess = np.where(survey.known, outcome.values, outcome.expected)[guessed]
        weight = self.over_rows(in_rows) + self.over_few(guessed, own)
        return weight, self.over_rows(in_rows * (outcome.fitted + outcome.residuals)) + self.over_few(
            guessed, own * guess
        )

    def of_frequent_posts(self) -> Array:
        """The drawn posts cannot show how much rests on an unlabelled post that occurs very often."""
        survey = self.survey
        posts = survey.frequent
        cells, cell = np.unique(survey.units[posts] * self.bins + self.of_post[posts], return_inverse=True)
        chance = self.outcome.expected[posts]
        spread = np.sqrt(np.clip(chance * (1 - chance), 0, 1))
        return np.bincount(cells % self.bins, np.bincount(cell, spread, len(cells)) ** 2, self.bins)

    def correlation(self) -> float:
        """Of the errors of two groups, which near-copies in both have in common."""
        _, cluster = np.unique(self.cluster_of_cell, return_inverse=True)
        first, second = (np.bincount(cluster, self.errors * (self.of_cell == group)) for group in (1, 2))
        return float(quotient(first @ second, np.sqrt((first @ first) * (second @ second))))


def as_count(plain: Estimate) -> Estimate | None:
    """Where the team has looked at nearly every post."""
    unknown = plain.posts - plain.labelled
    if not plain.labelled or unknown - plain.unsettled > FEW_UNLABELLED * plain.posts:
        return None
    extremes = (plain.labelled_yes / plain.posts, (plain.labelled_yes + unknown) / plain.posts)
    return replace(plain, share=plain.labelled_yes / plain.labelled, interval=extremes, counted=True)


def proportion_among(marks: Array, weights: Array, sources: Array) -> Proportion | None:
    """Among some labelled posts, such as the xenophobic ones, each standing for `weights` posts."""
    _, first, cluster = np.unique(sources, return_index=True, return_inverse=True)
    if len(first) < LEAST_LABELS:
        return None
    total, size = weights @ marks, weights.sum()
    # What a post stands for beyond itself is all that is uncertain.
    reach = np.bincount(cluster, weights) * np.bincount(cluster, np.maximum(weights - 1, 0))
    low, high = interval_of(total, reach @ (marks[first] - total / size) ** 2, reach.sum() / size, size)
    return Proportion(float(total / size), (float(low / size), float(high / size)))


def interval_of(total: float, variance: float, one_label: float, posts: float) -> tuple[float, float]:
    """For how many of these posts have the property. It is Jeffreys's interval, at the effective sample size.

    Half a label of each kind is added, so that it is never empty, even if no drawn post has the property.
    """
    share = (total + one_label / 2) / (posts + one_label)
    spread = (variance + one_label**2 / 2 * (1 - 2 * share) ** 2) / posts**2
    if not spread:
        return total, total
    if (size := share * (1 - share) / spread - 1) <= 0:
        return 0, posts
    low, high = posts * betaincinv(share * size, (1 - share) * size, TAILS)
    return min(low, total), max(high, total)


def quotient(above: Array, below: Array) -> Array:
    """0 where there is nothing to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0)
