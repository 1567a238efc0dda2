"""Ways in which a study can go. Each returns what was true, and the figure that the product gave."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from annotation.batches.frame import Array
from benchmarks.findings.study import Corpus, Study

LABELS = 400


class Result(NamedTuple):
    truth: float
    value: float
    low: float
    high: float


Scenario = Callable[[Corpus, np.random.Generator], list[Result]]


def whole(study: Study) -> list[Result]:
    found = study.outcome().whole()
    assert found.share is not None and found.interval and not found.uncovered
    return [Result(study.corpus.truth.mean(), found.share, *found.interval)]


def measuring_round(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.measuring_round(LABELS)
    return whole(study)


def no_model(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return measuring_round(corpus.with_scores(np.full(len(corpus.truth), np.nan)), rng)


def useless_model(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return measuring_round(corpus.with_scores(rng.permutation(corpus.scores)), rng)


def overconfident_model(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return measuring_round(corpus.with_scores(np.where(corpus.scores > 0.5, 0.999, 0.001)), rng)


def model_chosen_rounds(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.random_round(LABELS)
    study.likely_round(LABELS)
    study.measuring_round(LABELS)
    return whole(study)


def model_chosen_rounds_alone(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    for _ in range(3):
        study.likely_round(LABELS // 2)
    return whole(study)


def lopsided_import(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.import_labels(int(corpus.truth.sum() / 3), 100)
    study.measuring_round(LABELS)
    return whole(study)


def lopsided_import_afterwards(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.measuring_round(LABELS)
    study.import_labels(int(corpus.truth.sum() / 3), 100)
    return whole(study)


def half_finished(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.random_round(1000, finished=0.3)
    study.likely_round(LABELS, finished=0.5)
    study.measuring_round(LABELS, finished=0.5)
    return whole(study)


def rounds_not_begun(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.random_round(2000, finished=0)
    study.likely_round(LABELS, finished=0)
    study.measuring_round(LABELS)
    return whole(study)


def open_disputes(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.random_round(LABELS)
    study.measuring_round(LABELS)
    study.dispute(of_xenophobic=0.1, of_others=0.01)
    return whole(study)


def near_copies(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return measuring_round(corpus.with_copies(rng), rng)


def near_copies_drawn_plainly(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus.with_copies(rng), rng)
    study.random_round(LABELS)
    return whole(study)


def near_copies_in_the_first_release(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus.with_copies(rng), rng)
    study.round_of_the_first_release(LABELS)
    return whole(study)


def later_import(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus, rng)
    study.imported = two_groups(corpus, rng) == 0
    study.measuring_round(LABELS)
    study.imported = np.ones(study.size, bool)
    study.measuring_round(LABELS)
    return whole(study)


def everything_at_once(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    study = Study(corpus.with_copies(rng), rng)
    later = two_groups(study.corpus, rng) == 1
    study.imported = ~later
    study.import_labels(30, 30)
    study.random_round(LABELS, finished=0.5)
    study.likely_round(LABELS, finished=0.5)
    study.imported = np.ones(study.size, bool)
    study.random_round(LABELS, finished=0.5, only=later)
    study.measuring_round(LABELS, finished=0.7)
    return whole(study)


def two_groups(corpus: Corpus, rng: np.random.Generator) -> Array:
    """Group 1 has about twice the share of group 0."""
    return (rng.random(len(corpus.truth)) < np.where(corpus.truth, 0.6, 0.4)).astype(int)


def by_month(corpus: Corpus, rng: np.random.Generator, spread: bool = False) -> list[Result]:
    """Six months of unequal size, with a rise in the last two."""
    calm, hostile = (rng.choice(6, len(corpus.truth), p=np.divide(p, sum(p))) for p in MONTHS)
    months = np.where(corpus.truth, hostile, calm)
    study = Study(corpus, rng)
    study.measuring_round(LABELS, groups=months if spread else None)
    return [
        Result(corpus.truth[months == month].mean(), found.share, *found.interval)
        for month, found in enumerate(study.grouped(months).estimates(study.outcome()))
        if found.share is not None and found.interval
    ]


def spread_over_months(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return by_month(corpus, rng, spread=True)


def groups_with_a_useless_model(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return by_month(corpus.with_scores(rng.permutation(corpus.scores)), rng)


def difference(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    groups = two_groups(corpus, rng)
    study = Study(corpus, rng)
    study.likely_round(LABELS // 2)
    study.measuring_round(LABELS)
    *_, found = study.grouped(groups).compare(study.outcome())
    assert found
    return [
        Result(
            corpus.truth[groups == 1].mean() - corpus.truth[groups == 0].mean(), found.value, *found.interval
        )
    ]


def difference_with_near_copies(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    return difference(corpus.with_copies(rng), rng)


MONTHS = ([3, 2, 1, 2, 3, 2], [2, 1, 1, 1, 5, 4])
SCENARIOS: dict[str, Scenario] = {
    "A measuring round of 400": measuring_round,
    "The same with no model": no_model,
    "The same with a useless model": useless_model,
    "The same with a model that is always sure": overconfident_model,
    "400 at random, 400 most likely, 400 measuring": model_chosen_rounds,
    "Three rounds of 200 most likely, and no other": model_chosen_rounds_alone,
    "After a lopsided labelled import": lopsided_import,
    "Before a lopsided labelled import": lopsided_import_afterwards,
    "Three half-finished rounds": half_finished,
    "Two rounds not begun, then a measuring round": rounds_not_begun,
    "A tenth of the xenophobic posts in dispute": open_disputes,
    "Near-copies": near_copies,
    "Near-copies, and only a plain round": near_copies_drawn_plainly,
    "The same, drawn by release 0.1.0": near_copies_in_the_first_release,
    "A later import, then another round": later_import,
    "Copies, imports, a filter and unfinished rounds": everything_at_once,
    "Each of six months": by_month,
    "Each of six months, the round spread over them": spread_over_months,
    "Each of six months, with a useless model": groups_with_a_useless_model,
    "The difference between two groups": difference,
    "That difference, with near-copies in both": difference_with_near_copies,
}
