"""A theme is a small linear classifier that tells its examples from other sentences and posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit

from modeling.features import PostFeatures
from modeling.recipes.groups import OUTRIGHT, RELATED, likeness
from modeling.recipes.theme_list import ABOUT_GROUPS, role_of

NAMED_CHANCE = 0.6


@dataclass(frozen=True, eq=False)
class Themes:
    """A score is the chance that the post shows the theme."""

    names: list[str]
    weights: np.ndarray  # themes × (intercept, embedding)

    @classmethod
    def none(cls) -> Self:
        return cls([], np.empty((0, 0)))

    def score(self, posts: Sequence[PostFeatures]) -> np.ndarray:
        """Posts × themes."""
        if not (self.names and posts):
            return np.empty((len(posts), len(self.names)))
        return self.chances(with_intercept(posts) @ self.weights.T, Limits.of(posts))

    def chances(self, odds: np.ndarray, limits: Limits) -> np.ndarray:
        return np.column_stack(
            [limits.apply(*theme) for theme in zip(self.names, expit(odds).T, strict=True)]
        )

    def to_dict(self) -> dict[str, Any]:
        return {"names": self.names, "weights": self.weights.tolist()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["names"], np.array(stored["weights"]))


@dataclass(frozen=True, eq=False)
class Limits:
    """A denial is much like its claim, and any rant like one about migrants. These tell them apart."""

    stances: np.ndarray
    likenesses: np.ndarray  # of the word that is most like a group's name

    @classmethod
    def of(cls, posts: Sequence[PostFeatures]) -> Self:
        likenesses = [
            max((likeness(word, post.reader) for word in post.cleaned.split()), default=0) for post in posts
        ]
        return cls(np.array([post.stance for post in posts]), np.array(likenesses))

    def apply(self, theme: str, chances: np.ndarray) -> np.ndarray:
        if theme in ABOUT_GROUPS:
            chances = chances * (self.likenesses > RELATED)
        if role_of(theme) == "subject":
            # To name a group outright is to speak of it, whatever else the post is about.
            return np.maximum(chances, NAMED_CHANCE * (self.likenesses > OUTRIGHT))
        agreement = {"hostile": self.stances, "harmless": 1 - self.stances}.get(role_of(theme) or "", 1.0)
        return chances * np.minimum(1, 2 * agreement)


def with_intercept(posts: Sequence[PostFeatures]) -> np.ndarray:
    return np.column_stack([np.ones(len(posts), dtype=np.float32), [post.embedding for post in posts]])
