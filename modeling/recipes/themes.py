"""A theme is a small linear classifier that tells its example sentences from all others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg, sparse

from modeling.features import PostFeatures
from modeling.recipes.phrases import Phrase, phrase_table

BIAS_INPUT = 0.3
THEME_RIDGE = 2.0
# However little a theme's examples have in common, a score of 1 stays this far from an ordinary post's.
# Without that floor, a narrow theme's lower levels would match posts that have nothing to do with it.
MIN_DEVIATIONS = 6.0
DECIMALS = 3


@dataclass(frozen=True, eq=False)
class Themes:
    """Scores near 0 for an unrelated post, and near 1 for one as clear as the theme's own examples."""

    names: list[str]
    words: list[Phrase]
    weights: np.ndarray  # themes × (bias, embedding, words)

    @classmethod
    def none(cls) -> Self:
        return cls([], [], np.empty((0, 0)))

    def score(self, posts: Sequence[PostFeatures]) -> np.ndarray:
        """Posts × themes."""
        if not self.names:
            return np.empty((len(posts), 0))
        return self.score_inputs(ThemeInputs.of(posts, self.words))

    def score_inputs(self, inputs: "ThemeInputs") -> np.ndarray:
        split = inputs.dense.shape[1]
        return inputs.dense @ self.weights[:, :split].T + inputs.words @ self.weights[:, split:].T

    def only(self, names: Sequence[str]) -> "Themes":
        return Themes(list(names), self.words, self.weights[[self.names.index(name) for name in names]])

    def to_dict(self) -> dict[str, Any]:
        return {"names": self.names, "words": self.words, "weights": self.weights.tolist()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["names"], [tuple(word) for word in stored["words"]], np.array(stored["weights"]))


@dataclass(frozen=True, eq=False)
class ThemeInputs:
    """What themes read of each post: its embedding, and its words, since the encoder blurs negation."""

    dense: np.ndarray
    words: sparse.csr_array

    @classmethod
    def of(cls, posts: Sequence[PostFeatures], words: Sequence[Phrase]) -> Self:
        embeddings = np.array([post.embedding for post in posts])
        dense = np.column_stack([np.full(len(posts), BIAS_INPUT, dtype=np.float32), embeddings])
        present = phrase_table(posts, words)
        shares = 1 / np.sqrt(np.maximum(present.sum(axis=1), 1), dtype=np.float32)
        return cls(dense, sparse.csr_array(present.multiply(shares[:, None])))

    def take(self, rows: np.ndarray) -> "ThemeInputs":
        return ThemeInputs(self.dense[rows], self.words[rows])


def fit_themes(
    examples: dict[str, np.ndarray], inputs: ThemeInputs, words: list[Phrase]
) -> tuple[Themes, np.ndarray]:
    """Fit each theme to its example rows against all other rows, by ridge regression.

    Also gives each row's scores as if it had been left out. Patterns learn from those, because a sentence
    scores higher on a theme that it helped to define than any new post will.
    """
    targets = np.zeros((len(inputs.dense), len(examples)), dtype=np.float32)
    for column, rows in enumerate(examples.values()):
        targets[rows, column] = 1

    kernel = inputs.dense @ inputs.dense.T + (inputs.words @ inputs.words.T).toarray()
    kernel[np.diag_indices_from(kernel)] += THEME_RIDGE
    inverse = linalg.inv(kernel, overwrite_a=True, check_finite=False, assume_a="pos")
    duals = inverse @ targets
    left_out = targets - duals / np.diag(inverse)[:, None]

    typical = left_out.mean(axis=0, where=targets == 1)
    noise = np.sqrt(np.square(left_out[~targets.any(axis=1)]).mean(axis=0))
    scales = np.maximum(typical, MIN_DEVIATIONS * noise)
    weights = np.vstack([inputs.dense.T @ duals, inputs.words.T @ duals]) / scales
    return Themes(list(examples), words, weights.T.astype(float).round(DECIMALS)), left_out / scales
