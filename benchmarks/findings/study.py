"""A study whose true labels are known, worked through with the product's own draws and estimator."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from annotation.batches.drawing import Drawn, Pool, draw_evenly, draw_guided, even_demands
from annotation.batches.frame import Array, Frame, levels_of
from annotation.findings.estimator import Groups, Outcome
from annotation.findings.survey import Sample, Survey


@dataclass(frozen=True)
class Corpus:
    truth: Array
    scores: Array
    # Equal for near-copies: the position of the first.
    units: Array

    @classmethod
    def of(cls, truth: Array, scores: Array) -> Corpus:
        return cls(truth.astype(float), scores, np.arange(len(truth)))

    def with_copies(self, rng: np.random.Generator) -> Corpus:
        """Most posts occur once and a few hundreds of times, the xenophobic ones a little more often."""
        times = np.minimum(rng.zipf(np.where(self.truth, 2.3, 2.6)), 500)
        starts = np.cumsum(times) - times
        return Corpus(*(np.repeat(values, times) for values in (self.truth, self.scores, starts)))

    def with_scores(self, scores: Array) -> Corpus:
        return replace(self, scores=scores)


class Study:
    def __init__(self, corpus: Corpus, rng: np.random.Generator) -> None:
        self.corpus, self.rng, self.size = corpus, rng, len(corpus.truth)
        self.levels = levels_of(corpus.scores)
        self.imported = np.ones(self.size, bool)
        self.labelled, self.taken, self.unsettled = np.zeros((3, self.size), bool)
        self.samples: list[Sample] = []

    def pool(self, only: Array | None = None) -> Pool:
        in_scope = self.imported.copy() if only is None else self.imported & only
        return Pool(self.corpus.units, in_scope, ~self.taken[self.corpus.units])

    def import_labels(self, xenophobic: int, other: int) -> None:
        """As from a keyword search: the xenophobic posts that are easiest to find, and any others."""
        free = self.pool().candidates
        yes, no = free[self.corpus.truth[free] == 1], free[self.corpus.truth[free] == 0]
        easiest = yes[np.argsort(-self.corpus.scores[yes] + self.rng.normal(0, 0.2, len(yes)))[:xenophobic]]
        posts = np.concatenate([easiest, self.rng.choice(no, other, replace=False)])
        self.labelled[posts] = self.taken[posts] = True

    def random_round(self, count: int, finished: float = 1, only: Array | None = None) -> None:
        """From before the first model."""
        self.label(draw_evenly(self.pool(only), count, np.zeros_like(self.levels), self.rng), finished)

    def round_of_the_first_release(self, count: int) -> None:
        """It gave every original the same chance, however often it occurred."""
        pool = self.pool()
        rate = count / len(pool.candidates)
        frame = Frame(pool.in_scope.astype(np.uint8), pool.free, np.zeros_like(self.levels), [rate])
        self.label(
            Drawn(self.rng.choice(pool.candidates, count, replace=False), np.full(count, rate), frame), 1
        )

    def likely_round(self, count: int, finished: float = 1) -> None:
        pool = self.pool()
        picked = pool.candidates[np.argsort(-self.corpus.scores[pool.candidates])[: count * 4 // 5]]
        drawn = draw_evenly(pool.without(picked), count - len(picked), self.levels, self.rng)
        chances = np.concatenate([drawn.probabilities, np.full(len(picked), np.nan)])
        self.label(Drawn(np.concatenate([drawn.posts, picked]), chances, drawn.frame), finished)

    def measuring_round(self, count: int, finished: float = 1, groups: Array | None = None) -> None:
        groups = np.zeros(self.size, int) if groups is None else groups
        pool = self.pool()
        demands = even_demands(pool, groups, groups.max() + 1)
        self.label(draw_guided(pool, count, self.levels, groups, demands, self.rng), finished, guided=True)

    def label(self, drawn: Drawn, finished: float, guided: bool = False) -> None:
        reached = self.rng.permutation(len(drawn.posts)) < finished * len(drawn.posts)
        self.taken[drawn.posts] = self.labelled[drawn.posts[reached]] = True
        number = len(self.samples) + 1
        self.samples.append(
            Sample(number, drawn.posts, drawn.probabilities, reached, lambda: drawn.frame, guided)
        )

    def dispute(self, of_xenophobic: float, of_others: float) -> None:
        chances = np.where(self.corpus.truth, of_xenophobic, of_others)
        self.unsettled |= self.labelled & (self.rng.random(self.size) < chances)
        self.labelled &= ~self.unsettled

    @cached_property
    def survey(self) -> Survey:
        """Read it when the work is done."""
        erased = np.zeros(self.size, bool)
        return Survey(
            units=self.corpus.units,
            labelled=self.labelled,
            unsettled=self.unsettled,
            erased=erased,
            samples=self.samples,
        )

    def outcome(self) -> Outcome:
        return Outcome(self.survey, self.corpus.truth * self.labelled)

    def grouped(self, groups: Array) -> Groups:
        return Groups(self.survey, groups, groups.max() + 1)
