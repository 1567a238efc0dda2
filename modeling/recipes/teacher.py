"""A dense model that carries the experts' labels to unlabelled posts. It is never shown as a reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import orjson
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from modeling.features import PostFeatures
from modeling.recipes.calibration import log_loss
from modeling.recipes.phrases import Phrase, common_phrases, phrase_table

MAX_PHRASES = 30_000
RIDGE = 0.1
DECIMALS = 3


@dataclass(frozen=True, eq=False)
class Teacher:
    """A logistic regression on a post's embedding and on the TF-IDF of its words and pairs of words."""

    phrases: list[Phrase]
    rarities: np.ndarray  # each phrase's inverse document frequency
    weights: np.ndarray  # of the intercept, the embedding and the phrases
    boundary: float  # the log odds above which it would call a post xenophobic

    def margins(self, features: Sequence[PostFeatures]) -> np.ndarray:
        """Log odds, less the boundary. The posts nearest 0 are those that a label would teach most about."""
        if not features:
            return np.empty(0)
        present = phrase_table(features, self.phrases)
        return _odds(_dense(features), _tf_idf(present, self.rarities), self.weights) - self.boundary

    def scores(self, features: Sequence[PostFeatures]) -> np.ndarray:
        return expit(self.margins(features) + self.boundary)

    def to_json(self) -> str:
        return orjson.dumps(vars(self), option=orjson.OPT_SERIALIZE_NUMPY).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        stored = orjson.loads(text)
        phrases = [tuple(phrase) for phrase in stored["phrases"]]
        return cls(phrases, np.array(stored["rarities"]), np.array(stored["weights"]), stored["boundary"])


class TeacherInputs:
    """What a teacher reads of some posts. It depends on no label, so every fold shares it."""

    def __init__(self, posts: Sequence[PostFeatures]) -> None:
        phrases = common_phrases(posts, longest=2, min_count=2)
        present = phrase_table(posts, phrases)
        counts = present.sum(axis=0)
        commonest = np.sort(np.argsort(-counts, kind="stable")[:MAX_PHRASES])
        self._phrases = [phrases[number] for number in commonest]
        self._rarities = (1 + np.log(len(posts) / counts[commonest])).round(DECIMALS)
        self._dense = _dense(posts)
        self._words = _tf_idf(present[:, commonest], self._rarities)

    def fit(self, rows: np.ndarray, y: np.ndarray) -> Teacher:
        dense, words = self._dense[rows], self._words[rows]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = _odds(dense, words, weights)
            errors = (expit(odds) - y).astype(np.float32)
            slopes = np.concatenate([errors @ dense, errors @ words])
            return log_loss(odds, y).sum() + RIDGE * weights @ weights / 2, slopes + RIDGE * weights

        start = np.zeros(dense.shape[1] + words.shape[1])
        weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-4}).x
        return Teacher(self._phrases, self._rarities, weights.round(DECIMALS), boundary=-0.5)

    def scores(self, teacher: Teacher) -> np.ndarray:
        return expit(_odds(self._dense, self._words, teacher.weights))


def _dense(posts: Sequence[PostFeatures]) -> np.ndarray:
    return np.column_stack([np.ones(len(posts), dtype=np.float32), [post.embedding for post in posts]])


def _tf_idf(present: sparse.csr_array, rarities: np.ndarray) -> sparse.csr_array:
    lengths = np.sqrt(np.maximum(present @ rarities**2, 1))
    return sparse.csr_array(present.multiply(rarities).multiply(1 / lengths[:, None]), dtype=np.float32)


def _odds(dense: np.ndarray, words: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    of_dense, of_words = np.split(weights.astype(np.float32), [dense.shape[1]])
    return (dense @ of_dense + words @ of_words).astype(float)
