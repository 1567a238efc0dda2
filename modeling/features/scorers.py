"""Sentiment, emotion, intent and abuse scores: logistic regressions on a text's embedding and words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import HashingVectorizer

FORMAT_VERSION = 1
_WORDS = HashingVectorizer(
    n_features=2**16, token_pattern=r"\w+|[!?$£%]", ngram_range=(1, 2), binary=True, alternate_sign=False
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
# Positive minus negative, cut into very negative, negative, neutral, positive and very positive.
_SCORE_TAG_CUTS = (-0.75, -0.25, 0.25, 0.75)
_CLEAR_POLARITY = 0.1


def scorer_inputs(texts: Sequence[str], embeddings: np.ndarray) -> sparse.csr_matrix:
    """Sparse on purpose: a sparse product adds up each row alone, the same way in any batch."""
    return sparse.hstack([sparse.csr_matrix(embeddings), _WORDS.transform(texts)], format="csr")


@dataclass(frozen=True)
class Scorers:
    names: list[str]
    weights: np.ndarray  # one column for each name
    intercepts: np.ndarray

    def score(self, texts: Sequence[str], embeddings: np.ndarray) -> dict[str, np.ndarray]:
        """Every score but agreement, for plain texts."""
        probabilities = expit(scorer_inputs(texts, embeddings) @ self.weights + self.intercepts)
        scores = dict(zip(self.names, probabilities.T, strict=True))
        scores["neither"] = 1 - np.maximum(scores["abusive"], scores["hate-speech"])
        scores["score tag"] = np.digitize(polarity(scores), _SCORE_TAG_CUTS) - 2.0
        return scores

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            format=FORMAT_VERSION,
            names=self.names,
            weights=self.weights.T.astype(np.float16, order="C"),
            intercepts=self.intercepts,
        )


@cache
def load_scorers(path: Path) -> Scorers:
    with np.load(path) as stored:
        if stored["format"] != FORMAT_VERSION:
            raise ValueError(f"{path} is in format {stored['format']}; only {FORMAT_VERSION} is known.")
        weights = stored["weights"].T.astype(np.float64, order="C")
        return Scorers(stored["names"].tolist(), weights, stored["intercepts"])


def polarity(scores: dict[str, np.ndarray]) -> np.ndarray:
    return scores["positive"] - scores["negative"]


def split_sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)


def agreement(posts: Sequence[list[str]], embeddings: Sequence[np.ndarray], scorers: Scorers) -> np.ndarray:
    """For each post's sentences and their embeddings: 0 if some are positive and some negative, else 1."""
    sentences = list(chain.from_iterable(posts))
    polarities = polarity(scorers.score(sentences, np.vstack(embeddings)))
    # A lone word, such as "Mr." or "1.", is no sentence.
    polarities[[" " not in sentence for sentence in sentences]] = 0
    starts = np.cumsum([0, *map(len, posts)])[:-1]
    has_positive = np.maximum.reduceat(polarities, starts) > _CLEAR_POLARITY
    has_negative = np.minimum.reduceat(polarities, starts) < -_CLEAR_POLARITY
    return 1.0 - (has_positive & has_negative)
