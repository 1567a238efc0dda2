"""The paper's xenophobic keywords (section 4.2). They depend on labels, so mine them inside each fold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise

import numpy as np

_MOST_USED = 20
_KEYWORDS_OF_EACH_LENGTH = 5


def mine_keywords(cleaned: Sequence[str], y: np.ndarray) -> list[str]:
    """Five words, then five pairs of words, most frequent first. A small study may give fewer.

    A keyword is among the 20 most used terms of the xenophobic posts, and is either absent from the
    other class's 20 or used less often there.
    """
    is_xenophobic = np.asarray(y) == 1
    keywords = []
    for terms in (str.split, _bigrams):
        xenophobic = _most_used(map(terms, compress(cleaned, is_xenophobic)))
        other = _most_used(map(terms, compress(cleaned, ~is_xenophobic)))
        telling = [term for term, count in xenophobic.items() if count > other.get(term, 0)]
        keywords += telling[:_KEYWORDS_OF_EACH_LENGTH]
    return keywords


def _bigrams(cleaned: str) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(cleaned.split())]


def _most_used(posts: Iterable[list[str]]) -> dict[str, int]:
    counts = Counter(term for terms in posts for term in terms)
    # Ties go by the alphabet, so that the order of the posts does not matter.
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:_MOST_USED])
