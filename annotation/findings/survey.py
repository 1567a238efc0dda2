"""What each label stands for, given the rounds. Plain Python: a post is a position in the study's arrays.

Each round gives an unbiased total of its own: the posts that it could not draw count for themselves, the
model's scores stand in for the others, and the drawn posts correct those scores (Särndal et al. 1992).
The rounds that cover a post are then averaged, with weights that ignore their labels (Des Raj 1956).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.batches.frame import Array, Frame

# With fewer drawn posts labelled, a round is not used and a group gets no estimate.
LEAST_LABELS = 10
# About how many plain labels one is worth. This only weighs rounds against each other.
WORTH_WITH_SCORES, WORTH_WHEN_GUIDED = 2, 3
# A post that occurs this often, and at least once in so many posts, can move a figure by itself.
MANY_COPIES, ONE_IN = 5, 2000
DOUBT_OF_FREQUENT_POSTS = 0.15


class Likeness(NamedTuple):
    """How like the other posts those are that a round holds and has not finished."""

    # So many finished posts of their own round count as much as that assumption.
    labels: int
    # How far their share may lie from what their scores suggest, as a standard deviation.
    doubt: float


DRAWN_BY_CHANCE, PICKED = Likeness(20, 0.04), Likeness(2, 0.25)


@dataclass(frozen=True)
class Sample:
    """One round. The arrays have an entry for each of its posts."""

    number: int
    posts: Array
    # NaN for a post that the model picked.
    probabilities: Array
    # Whether the round's labelling has got to the post. It goes in random order.
    reached: Array
    # Read only if the round is used. None for a round that stands for no other posts.
    frame: Callable[[], Frame] | None
    guided: bool = False


class Rows(NamedTuple):
    """Labelled posts that stand for others."""

    posts: Array
    # Their places in `Survey.answered`.
    places: Array
    # Near-copies share a label, and so an error. They have one cluster for each round.
    clusters: Array
    weights: Array
    # The factor for a finite population, which is 0 where every post was drawn.
    undrawn: Array


@dataclass
class Part:
    """One round's part in the average."""

    number: int
    labels: int
    levels: Array
    # For each post, the part of its estimate that this round's score gives.
    predicted: Array
    drawn: Rows
    # The finished posts of this round or an earlier one, standing for that round's unfinished posts.
    finished: list[Rows]


class Survey:
    def __init__(
        self, *, units: Array, labelled: Array, unsettled: Array, erased: Array, samples: Sequence[Sample]
    ) -> None:
        """`units` are equal for near-copies. An `unsettled` post was skipped, or is in dispute."""
        self.size, self.units = len(units), units
        own = np.flatnonzero(labelled)
        first_labelled = np.full(self.size, -1)
        first_labelled[units[own[::-1]]] = own[::-1]
        # The post whose label each one has.
        self.sources = first_labelled[units]
        self.sources[own] = own
        self.known = self.sources >= 0
        self.unsettled = self.with_copies(np.flatnonzero(unsettled)) & ~self.known
        # Nobody can label an erased post. One that has a label counts for itself alone.
        self.erased, self.counted = erased, ~erased | self.known
        self.answered = np.flatnonzero(self.known | self.unsettled)
        often = np.bincount(units, minlength=self.size) >= max(MANY_COPIES, self.size // ONE_IN)
        self.frequent = np.flatnonzero(often[units] & ~self.known)

        # Each round adds its say to these, and dividing by the total makes shares of them.
        self.doubt = np.zeros(self.size, np.float32)
        total = np.zeros(self.size, np.float32)
        self.parts: list[Part] = []
        for place, sample in enumerate(samples):
            if sample.frame and self.is_far_enough(sample):
                self.parts.append(self.part_of(sample, sample.frame(), samples[: place + 1], total))
        self.covered = ((total > 0) | self.known) & self.counted
        total[total == 0] = 1
        self.doubt /= total
        self.predicted = np.zeros(self.size, np.float32)
        for part in self.parts:
            part.predicted /= total
            self.predicted += part.predicted
            for rows in (part.drawn, *part.finished):
                rows.weights[:] /= total[rows.posts]
        # The part of an answered post's estimate that is its own label.
        self.own_parts = np.maximum(1 - self.predicted[self.answered], 0)
        every = [rows for part in self.parts for rows in (part.drawn, *part.finished)]
        nothing = Rows(np.zeros(0, int), np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros(0))
        self.rows = Rows(*map(np.concatenate, zip(nothing, *every, strict=True)))

    def with_copies(self, posts: Array) -> Array:
        marks = np.zeros(self.size, bool)
        marks[self.units[posts]] = True
        return marks[self.units]

    def by_chance(self, sample: Sample) -> Array:
        return np.isfinite(sample.probabilities) & ~self.erased[sample.posts]

    def done(self, sample: Sample) -> Array:
        return sample.reached & (self.known[sample.posts] | self.unsettled[sample.posts])

    def is_far_enough(self, sample: Sample) -> bool:
        return (self.by_chance(sample) & sample.reached & self.known[sample.posts]).sum() >= LEAST_LABELS

    def part_of(self, sample: Sample, frame: Frame, so_far: Sequence[Sample], total: Array) -> Part:
        in_scope = (frame.strata > 0) & ~self.erased
        in_pool = frame.in_pool & in_scope
        # These could not be drawn, and still have no label. Most wait in somebody's batch.
        held = in_scope & ~in_pool & ~self.known
        drawn = self.by_chance(sample)
        done = drawn & self.done(sample)
        finished = done.sum() / drawn.sum()
        pool_count, open_count = np.count_nonzero(in_pool), np.count_nonzero(in_pool | held)
        reach = finished * pool_count / open_count

        # The inverse of the variance, as far as that is known without the labels.
        rates = np.concatenate([[0], frame.rates]) * reach
        worth = 1 if not frame.levels.any() else WORTH_WHEN_GUIDED if sample.guided else WORTH_WITH_SCORES
        say_of_stratum = worth * rates / (1.0001 - rates) * np.count_nonzero(in_scope) / open_count
        say = say_of_stratum.astype(np.float32).take(frame.strata) * in_scope
        total += say

        if np.ptp(sample.probabilities[drawn]) == 0:
            # Release 0.1.0 gave a frequent post the chance of a single one, and so mostly missed them.
            self.doubt[self.frequent] += (say * in_pool)[self.frequent] * DOUBT_OF_FREQUENT_POSTS
        chances = sample.probabilities[done]
        rows = self.rows_of(sample, done, in_pool, say, 1 / (chances * finished), 1 - chances * reach)
        stand_ins = self.stand_ins(so_far, held, in_pool, say)
        return Part(sample.number, int(done.sum()), frame.levels, say * (in_pool | held), rows, stand_ins)

    def stand_ins(self, so_far: Sequence[Sample], held: Array, in_pool: Array, say: Array) -> list[Rows]:
        """The finished part of a round is a random part of it, so it stands for the posts that it holds."""
        waiting, outside = held & ~self.unsettled, None
        found = []
        for earlier in reversed(so_far):
            picked = np.isnan(earlier.probabilities)
            for kind, likeness in ((picked, PICKED), (~picked, DRAWN_BY_CHANCE)):
                unfinished = earlier.posts[kind & waiting[earlier.posts]]
                if not len(unfinished):
                    continue
                outside = (say > 0) & ~in_pool if outside is None else outside
                theirs = self.with_copies(unfinished) & waiting
                waiting &= ~theirs
                done = kind & self.done(earlier) & outside[earlier.posts]
                evidence = done.sum() + likeness.labels
                self.doubt += say * theirs * np.float32(likeness.doubt * likeness.labels / evidence)
                weights = np.full(done.sum(), len(unfinished) / evidence)
                found.append(self.rows_of(earlier, done, outside, say, weights, 1 + 1 / weights))
        return found

    def rows_of(
        self, sample: Sample, done: Array, allowed: Array, say: Array, weights: Array, undrawn: Array
    ) -> Rows:
        """For these of a round's posts, and for their near-copies. The last two have a value for each."""
        number = np.zeros(self.size, np.int32)
        number[self.units[sample.posts[done]]] = np.arange(1, len(weights) + 1)
        numbers = number[self.units[self.answered]]
        places = np.flatnonzero((numbers > 0) & allowed[self.answered])
        posts, which = self.answered[places], numbers[places] - 1
        clusters = sample.number * self.size + self.units[posts]
        return Rows(posts, places, clusters, say[posts] * weights[which], undrawn[which])

    def weights(self) -> Array:
        """How many of the covered posts each answered post stands for, itself included."""
        for_others = np.bincount(self.rows.posts, self.rows.weights, self.size)
        scale = self.predicted.sum(dtype=float) / for_others.sum() if len(self.rows.posts) else 0
        return self.known * np.maximum(1 - self.predicted, 0) + for_others * scale
