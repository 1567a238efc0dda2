"""Which words of a post speak for a score or a theme."""

import numpy as np

from modeling.features.post import DIMENSIONS, PostFeatures
from modeling.features.reader import load_reader


def word_evidence(post: PostFeatures, weights: np.ndarray) -> np.ndarray:
    """For each lemma, how much it typically raises `embedding @ weights`. Weights may be a matrix.

    The scale means nothing: compare the words of one post.
    """
    word_vector = load_reader(post.reader).word_vector
    return np.array([word_vector(lemma) for lemma in post.lemmas]).reshape(-1, DIMENSIONS) @ weights


def score_weights(reader: str, name: str) -> np.ndarray:
    """The direction in the embedding of a learned score, the stance, or a kind of counterexample."""
    heads = load_reader(reader).heads
    weights = np.zeros(DIMENSIONS, dtype=np.float32)
    weights[heads.index(name) - len(heads)] = 1
    return weights


def subject_of(reader: str, embeddings: np.ndarray) -> np.ndarray:
    """The part of each embedding that says what the post is about, whatever its stance."""
    return embeddings[..., : -len(load_reader(reader).heads)]
