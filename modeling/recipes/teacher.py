"""A dense model that carries the experts' labels to unlabelled posts. It is never shown as a reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import orjson
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit

from modeling.features import PostFeatures
from modeling.recipes.calibration import best_log_odds, log_loss
from modeling.recipes.phrases import Phrase, common_phrases, phrase_table
from modeling.recipes.themes import with_intercept

MAX_PHRASES = 20_000
MIN_POSTS = 4
RIDGE = 0.1
EMBEDDING_SCALE = 0.5
PHRASE_SCALE = 0.15
DECIMALS = 3


@dataclass(frozen=True, eq=False)
class Teacher:
    """A logistic regression on a post's embedding, its words and its pairs of words."""

    phrases: list[Phrase]
    weights: np.ndarray  # of the intercept, the embedding and the phrases
    boundary: float  # the log odds above which it would call a post xenophobic

    def margins(self, features: Sequence[PostFeatures]) -> np.ndarray:
        """Log odds, less the boundary. A label would teach most about the posts nearest 0."""
        if not features:
            return np.empty(0)
        return (
            _odds(with_intercept(features), phrase_table(features, self.phrases), self.weights)
            - self.boundary
        )

    def scores(self, features: Sequence[PostFeatures]) -> np.ndarray:
        return expit(self.margins(features) + self.boundary)

    def to_json(self) -> str:
        return orjson.dumps(vars(self), option=orjson.OPT_SERIALIZE_NUMPY).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        stored = orjson.loads(text)
        return cls(list(map(tuple, stored["phrases"])), np.array(stored["weights"]), stored["boundary"])


class TeacherInputs:
    """What a teacher reads of some posts. It depends on no label, so every fold shares it."""

    def __init__(self, posts: Sequence[PostFeatures]) -> None:
        self._posts = posts

    def fit(self, rows: np.ndarray, y: np.ndarray) -> Teacher:
        """A phrase is scaled by its contrast between the labels, as in Wang and Manning (2012)."""
        phrases, all_dense, all_words = self._tables
        dense, words = all_dense[rows], all_words[rows]
        usual = y.mean()
        contrasts = logit((y @ words + 2 * usual) / (words.sum(axis=0) + 2)) - logit(usual)
        scales = np.concatenate(
            [[10], np.full(dense.shape[1] - 1, EMBEDDING_SCALE), PHRASE_SCALE * abs(contrasts)]
        )

        def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            odds = _odds(dense, words, scales * scaled)
            errors = (expit(odds) - y).astype(np.float32)
            slopes = scales * np.append(errors @ dense, errors @ words)
            return log_loss(odds, y).sum() + RIDGE * scaled @ scaled / 2, slopes + RIDGE * scaled

        found = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
        weights = (scales * found.x).round(DECIMALS)
        scores = expit(_odds(all_dense, all_words, weights))
        return Teacher(phrases, weights, best_log_odds(scores, np.ones(len(scores))))

    def odds(self, teacher: Teacher) -> np.ndarray:
        """Of every post."""
        _, dense, words = self._tables
        return _odds(dense, words, teacher.weights)

    @cached_property
    def _tables(self) -> tuple[list[Phrase], np.ndarray, sparse.csr_array]:
        content = {word for post in self._posts for word in post.cleaned.split()}
        common = common_phrases(self._posts, longest=2, min_count=MIN_POSTS)
        phrases = [phrase for phrase in common if content.intersection(phrase)]
        words = sparse.csr_array(phrase_table(self._posts, phrases), dtype=np.float32)
        commonest = np.sort(np.argsort(-words.sum(axis=0), kind="stable")[:MAX_PHRASES])
        return [phrases[number] for number in commonest], with_intercept(self._posts), words[:, commonest]


def _odds(dense: np.ndarray, words: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    of_dense, of_words = np.split(weights.astype(np.float32), [dense.shape[1]])
    return (dense @ of_dense + words @ of_words).astype(float)
