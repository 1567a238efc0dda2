"""The paper's four ways to turn posts into a table. Each learns from training posts only."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from modeling.evaluation.cells import NO_WORD2VEC
from modeling.features import PostFeatures
from modeling.features.inter import inter_table
from modeling.features.keywords import mine_keywords

Tabulate = Callable[[Sequence[PostFeatures]], Any]


def learn_representation(
    name: str, posts: Sequence[PostFeatures], y: np.ndarray | None, seed: int
) -> Tabulate:
    """A function from any posts to their table. Without labels, INTER has no keywords."""
    if name == "inter":
        keywords = [] if y is None else mine_keywords(_texts(posts), y)
        return lambda others: inter_table(others, keywords).to_numpy(dtype=np.float64)
    if name == "word2vec":
        return _learn_word2vec(posts, seed)
    vectorizer = {"bow": CountVectorizer, "tfidf": TfidfVectorizer}[name](
        analyzer=str.split, dtype=np.float64
    )
    vectorizer.fit(_texts(posts))
    return lambda others: vectorizer.transform(_texts(others))


def _texts(posts: Sequence[PostFeatures]) -> list[str]:
    return [post.cleaned for post in posts]


def _learn_word2vec(posts: Sequence[PostFeatures], seed: int) -> Tabulate:
    """A post is the mean of its known words' vectors, or zero without any."""
    try:
        from gensim.models import Word2Vec
    except ModuleNotFoundError as error:
        raise ValueError(NO_WORD2VEC) from error

    sentences = [text.split() for text in _texts(posts)]
    # Skip-gram suits small corpora, and only a single thread repeats its results.
    vectors = Word2Vec(sentences, vector_size=100, sg=1, epochs=10, min_count=1, workers=1, seed=seed).wv
    counter = CountVectorizer(analyzer=str.split, vocabulary=vectors.key_to_index, dtype=np.float32)
    return lambda others: normalize(counter.transform(_texts(others)), norm="l1") @ vectors.vectors
