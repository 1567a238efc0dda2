"""A small study of made-up posts, with real features."""

from dataclasses import dataclass, replace
from functools import cache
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


@cache
def features_of(text, reader):
    return extract([text], reader)[0]


@dataclass(frozen=True, eq=False)
class Study:
    texts: list[str]
    y: np.ndarray
    reader: str = "english"

    @property
    def features(self):
        return [features_of(text, self.reader) for text in self.texts]

    def take(self, rows):
        return replace(self, texts=[self.texts[row] for row in rows], y=self.y[rows])

    def plus(self, texts, label):
        return replace(self, texts=self.texts + texts, y=np.append(self.y, [label] * len(texts)))

    def read_for(self, recipe):
        return replace(self, reader="paper") if recipe == "paper" else self

    def fit(self, given=None, **settings):
        features = self.read_for(settings.get("recipe")).features
        return fit(features, self.y, Settings(**settings), texts=self.texts, **given or {})

    def train(self, progress=None, given=None, **settings):
        features = self.read_for(settings.get("recipe")).features
        return train(features, self.y, Settings(**settings), progress, texts=self.texts, **given or {})


def in_each_town(*forms):
    return [form.format(town) for form, town in product(forms, TOWNS)]


@pytest.fixture(scope="session")
def small_study():
    hostile = [form.format(group, town) for form, group, town in product(HOSTILE, GROUPS, TOWNS)]
    harmless = [form.format(thing, town) for form, thing, town in product(HARMLESS, THINGS, TOWNS)]
    return Study([], np.empty(0, dtype=int)).plus(hostile, 1).plus(harmless, 0)


@pytest.fixture(scope="session")
def compact_model(small_study):
    return small_study.fit()


@pytest.fixture(scope="session")
def paper_model(small_study):
    return small_study.fit(recipe="paper")


@pytest.fixture(params=["compact_model", "paper_model"])
def either_model(request):
    return request.getfixturevalue(request.param)
