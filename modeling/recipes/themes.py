"""A theme is a small linear classifier that tells its examples from other sentences and posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg
from scipy.special import expit

from modeling.features import PostFeatures
from modeling.recipes.calibration import calibrate
from modeling.recipes.groups import OUTRIGHT, RELATED, likeness
from modeling.recipes.theme_list import ABOUT_GROUPS, role_of

RIDGE = 1.0
# However little a theme's examples have in common, they are taken to lie this far from an ordinary post.
MIN_DEVIATIONS = 6.0
# Log odds from an ordinary post to a typical example, until the examples show otherwise.
USUAL_SLOPE = 8.0
NAMED_CHANCE = 0.6
DECIMALS = 2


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


def fit_themes(inputs: np.ndarray, shows: np.ndarray, is_new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression of `shows` (rows × themes), scaled to log odds on the rows that are new to the reader.

    Gives the weights, and each row's log odds as if it had been left out. Patterns learn from those, because
    a sentence scores higher on a theme that it helped to define than any new post will.
    """
    inputs = inputs.astype(float)
    inverse = linalg.inv(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), assume_a="pos")
    weights = inverse @ (inputs.T @ shows)
    leverage = ((inputs @ inverse) * inputs).sum(axis=1, keepdims=True)
    left_out = (inputs @ weights - leverage * shows) / (1 - leverage)

    slopes, offsets = np.transpose(
        [_scale(*theme) for theme in zip(left_out[is_new].T, shows[is_new].T, strict=True)]
    )
    weights *= slopes
    weights[0] += offsets
    return weights.T.round(DECIMALS), left_out * slopes + offsets


def _scale(scores: np.ndarray, shows: np.ndarray) -> tuple[float, float]:
    unit = USUAL_SLOPE / max(scores[shows].mean(), MIN_DEVIATIONS * scores[~shows].std())
    slope, offset = calibrate(unit * scores, shows)
    return unit * slope, offset
