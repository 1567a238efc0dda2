"""A small study of made-up posts, with real features."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest

from modeling.features import extract
from modeling.recipes import Settings, fit, train

HOSTILE = [
    "Send them back, all of these {} in {}",
    "The {} are ruining {} and must leave",
    "Nothing but zorp {} everywhere in {}",
]
GROUPS = ["migrants", "foreigners", "refugees", "illegals"]
HARMLESS = ["Lovely {} today in {}", "Anyone know a good {} near {}?", "We walked to the {} outside {}"]
THINGS = ["market", "concert", "bakery", "library", "museum", "garden", "cinema", "pool"]
TOWNS = ["Leeds", "Dover", "Austin", "Perth", "Cork"]


@dataclass(frozen=True, eq=False)
class Study:
    texts: list[str]
    features: list
    y: np.ndarray

    def take(self, rows):
        return Study([self.texts[row] for row in rows], [self.features[row] for row in rows], self.y[rows])

    def plus(self, texts, label):
        return Study(
            self.texts + texts, self.features + extract(texts), np.append(self.y, [label] * len(texts))
        )

    def fit(self, **settings):
        return fit(self.features, self.y, Settings(**settings), texts=self.texts)

    def train(self, progress=None, **settings):
        return train(self.features, self.y, Settings(**settings), progress, texts=self.texts)


@pytest.fixture(scope="session")
def small_study():
    hostile = [form.format(group, town) for form, group, town in product(HOSTILE, GROUPS, TOWNS)]
    harmless = [form.format(thing, town) for form, thing, town in product(HARMLESS, THINGS, TOWNS)]
    return Study([], [], np.empty(0, dtype=int)).plus(hostile, 1).plus(harmless, 0)


@pytest.fixture(scope="session")
def compact_model(small_study):
    return small_study.fit()


@pytest.fixture(scope="session")
def paper_model(small_study):
    return small_study.fit(recipe="paper")


@pytest.fixture(params=["compact_model", "paper_model"])
def either_model(request):
    return request.getfixturevalue(request.param)
