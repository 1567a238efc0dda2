"""The share of posts that have some property, in any groups of them. Plain Python.

`Groups` reads every post once. After that, each `Outcome` costs only as much as there are labels.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from annotation.batches.frame import LOGITS, Array
from annotation.findings.estimates import Difference, Estimate, as_count, difference_of, interval_of
from annotation.findings.survey import LEAST_LABELS, Survey

# How far the share among posts that nobody could settle may lie from the guess, as a standard deviation.
DOUBT_OF_A_GUESS = 0.25


class Outcome:
    """A property of posts, such as being xenophobic. Its arrays follow `Survey.answered`."""

    def __init__(self, survey: Survey, values: Array, guessed: Array | None = None) -> None:
        """`values` is 0 or 1 for each post with a label of its own, and between where it is `guessed`."""
        self.survey = survey
        sources = survey.sources[survey.answered]
        self.known = sources >= 0
        self.values = values[sources] * self.known.astype(float)
        self.guessed = ~self.known if guessed is None else ~self.known | guessed[sources]

        # For each round, the chance of the property at each level of its score.
        self.curves: list[Array] = []
        fitted = [np.zeros(0)]
        for part in survey.parts:
            rows = part.drawn
            weights = rows.weights * self.known[rows.places]
            weights *= part.labels / weights.sum()
            self.curves.append(calibrated(part.levels[rows.posts], self.values[rows.places], weights))
            fitted += [self.curves[-1][part.levels[some.posts]] for some in (rows, *part.finished)]
        self.fitted = np.concatenate(fitted)
        self.residuals = (self.values[survey.rows.places] - self.fitted) * self.known[survey.rows.places]

    def expected(self, posts: Array) -> Array:
        """What the scores say of these posts, which have no label."""
        parts = zip(self.survey.parts, self.curves, strict=True)
        return sum(
            (part.predicted[posts] * curve[part.levels[posts]] for part, curve in parts), np.zeros(len(posts))
        )

    def whole(self) -> Estimate:
        return Groups(self.survey, np.zeros(self.survey.size, np.int8), 1).estimates(self)[0]


def calibrated(levels: Array, values: Array, weights: Array) -> Array:
    """The chance of the property at each level of the score, by a logistic fit to the drawn posts.

    A model that learned from lopsided labels then does as well as any, and a useless one does no harm.
    """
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


class Groups:
    """Sums over each group of posts. Bin 0 takes the posts that are in none.

    A row is a drawn post or a near-copy of one. A cell holds the rows of one label in one group.
    """

    def __init__(self, survey: Survey, groups: Array, count: int, count_only: bool = False) -> None:
        """Groups are numbered from 0, and a post in none has -1.

        `count_only` is for groups that a post can get into by being drawn, for which no estimate holds.
        """
        self.survey, self.bins, self.count_only = survey, count + 1, count_only
        rows, of_post = survey.rows, (groups.astype(np.intp) + 1) * survey.counted
        self.of_answered, self.of_row = of_post[survey.answered], of_post[rows.posts]
        self.posts = np.bincount(of_post, minlength=self.bins)
        self.uncovered = np.bincount(of_post[~survey.covered], minlength=self.bins)
        self.doubt = np.bincount(of_post, survey.doubt, self.bins)
        frequent = survey.units[survey.frequent] * self.bins + of_post[survey.frequent]
        self.frequent_cells, self.cell_of_frequent = np.unique(frequent, return_inverse=True)

        # For each round, how many of a group's posts it predicts at each level of its score.
        first_level, shape = of_post * len(LOGITS), (self.bins, len(LOGITS))
        self.predicted = [
            np.bincount(first_level + part.levels, part.predicted, np.prod(shape)).reshape(shape)
            for part in survey.parts
        ]
        self.stood_for = sum((levels.sum(axis=1) for levels in self.predicted), np.zeros(self.bins))
        # The weights are scaled to the number of posts that they stand for (Hájek).
        self.weights = rows.weights * quotient(self.stood_for, self.over_rows(rows.weights))[self.of_row]

        cells, self.cell_of_row = np.unique(rows.clusters * self.bins + self.of_row, return_inverse=True)
        self.cluster_of_cell, self.of_cell = np.divmod(cells, self.bins)
        self.drawn = self.over_cells(self.in_cells(survey.known[rows.posts]) > 0)
        self.reach = self.weights * np.sqrt(rows.undrawn)
        reach = self.in_cells(self.reach)
        # How many posts one more label would stand for.
        self.one_label = quotient(self.over_cells(reach**2), self.over_cells(reach))

    def over_answered(self, values: Array) -> Array:
        return np.bincount(self.of_answered, values, self.bins)

    def over_rows(self, values: Array) -> Array:
        return np.bincount(self.of_row, values, self.bins)

    def in_cells(self, values: Array) -> Array:
        return np.bincount(self.cell_of_row, values, len(self.of_cell))

    def over_cells(self, values: Array) -> Array:
        return np.bincount(self.of_cell, values, self.bins)

    def errors(self, outcome: Outcome) -> Array:
        """Each cell's part in the error of its group's total."""
        mean = quotient(self.over_rows(self.weights * outcome.residuals), self.stood_for)
        return self.in_cells(self.reach * (outcome.residuals - mean[self.of_row]))

    def variances(self, outcome: Outcome) -> Array:
        # A mean was fitted to each group's labels, and a slope to each round's.
        fitted = 1 + quotient(self.drawn, self.drawn.sum()) * len(self.survey.parts)
        freedom = np.clip(quotient(self.drawn, self.drawn - fitted), 1, 2)
        # The drawn posts cannot show how much rests on an unlabelled post that occurs very often.
        chance = np.clip(outcome.expected(self.survey.frequent), 0, 1)
        spread = np.bincount(self.cell_of_frequent, np.sqrt(chance * (1 - chance)), len(self.frequent_cells))
        of_frequent = np.bincount(self.frequent_cells % self.bins, spread**2, self.bins)
        return self.over_cells(self.errors(outcome) ** 2) * freedom + of_frequent + self.doubt**2

    def guesses(self, outcome: Outcome) -> tuple[Array, Array]:
        """How many posts the guessed ones stand for, and how many of those were counted as a yes."""
        survey, places = self.survey, self.survey.rows.places
        in_rows = outcome.guessed[places] * self.weights
        # A drawn post's weight includes the post itself.
        undrawn = ~outcome.known
        undrawn[places] = False
        own = outcome.guessed * outcome.known * survey.own_parts
        weight, yes = own + undrawn * (1 - survey.own_parts), own * outcome.values
        yes[undrawn] = outcome.expected(survey.answered[undrawn])
        yes_in_rows = in_rows * (outcome.fitted + outcome.residuals)
        return self.over_rows(in_rows) + self.over_answered(weight), self.over_rows(
            yes_in_rows
        ) + self.over_answered(yes)

    def estimates(self, outcome: Outcome) -> list[Estimate]:
        total = self.over_answered(outcome.values * self.survey.own_parts).astype(float)
        total += sum(levels @ curve for levels, curve in zip(self.predicted, outcome.curves, strict=True))
        total += self.over_rows(self.weights * outcome.residuals)
        guessed_weight, guessed_yes = self.guesses(outcome)
        variance = self.variances(outcome) + (DOUBT_OF_A_GUESS * guessed_weight) ** 2
        labelled, unsettled = self.over_answered(~outcome.guessed), self.over_answered(outcome.guessed)
        yes = self.over_answered(outcome.values * ~outcome.guessed)
        among_labelled = quotient(self.over_answered(outcome.values), self.over_answered(outcome.known))

        def estimate_of(group: int) -> Estimate:
            size, known, known_yes = int(self.posts[group]), int(labelled[group]), round(yes[group])
            covered = size - int(self.uncovered[group])
            plain = Estimate(
                size, size - covered, known, known_yes, int(self.drawn[group]), int(unsettled[group])
            )
            enough = self.drawn[group] >= LEAST_LABELS and not self.count_only
            if not (enough and covered > known):
                # Posts drawn here have covered nothing but themselves if all the others came later.
                all_counted = replace(plain, posts=covered) if enough else replace(plain, uncovered=0)
                return as_count(all_counted, float(among_labelled[group])) or plain
            rest = covered - known
            among_rest = float(np.clip(total[group] - known_yes, 0, rest))
            without_guesses = among_rest - guessed_yes[group]
            extremes = (without_guesses, without_guesses + guessed_weight[group])
            ends = [*interval_of(among_rest, variance[group], self.one_label[group], rest), *extremes]
            low, high, none, every = ((known_yes + np.clip(ends, 0, rest)) / covered).tolist()
            return replace(
                plain,
                posts=covered,
                share=(known_yes + among_rest) / covered,
                interval=(low, high),
                unsettled_range=(none, every) if guessed_weight[group] else None,
            )

        return [estimate_of(group) for group in range(1, self.bins)]

    def compare(self, outcome: Outcome) -> tuple[Estimate, Estimate, Difference | None]:
        """Of two groups. Near-copies in both make their errors correlate."""
        first, second = self.estimates(outcome)
        _, cluster = np.unique(self.cluster_of_cell, return_inverse=True)
        one, other = (
            np.bincount(cluster, self.errors(outcome) * (self.of_cell == group)) for group in (1, 2)
        )
        correlation = float(quotient(one @ other, np.sqrt((one @ one) * (other @ other))))
        return first, second, difference_of(first, second, correlation)


def quotient(above: Array, below: Array) -> Array:
    """0 where there is nothing to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0)
