"""The table that a model's patterns test, and which words of each post they rest on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from modeling.features import PostFeatures
from modeling.features.evidence import score_weights
from modeling.features.names import keyword_column
from modeling.recipes.phrases import Phrase, find_phrases
from modeling.recipes.themes import Themes
from modeling.recipes.vocabulary import THEME_PREFIX

# For one post: each phrase's places in the original text, by column.
Places = dict[str, list[tuple[int, int]]]


def phrase_column(phrase: Phrase) -> str:
    return keyword_column(" ".join(phrase))


def score_table(posts: Sequence[PostFeatures], names: Sequence[str]) -> np.ndarray:
    return np.array([[post.values[name] for name in names] for post in posts]).reshape(len(posts), len(names))


@dataclass(frozen=True, eq=False)
class Columns:
    """The reader's scores, then themes, phrases and keywords.

    A phrase's words follow each other. A keyword is the paper's: stop words may stand between its words.
    """

    scores: list[str] = field(default_factory=list)
    themes: Themes = field(default_factory=Themes.none)
    phrases: list[Phrase] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        themes = [THEME_PREFIX + name for name in self.themes.names]
        return [*self.scores, *themes, *map(phrase_column, self.phrases), *map(keyword_column, self.keywords)]

    def read(self, posts: Sequence[PostFeatures]) -> tuple[np.ndarray, list[Places]]:
        places: list[Places] = [{} for _ in posts]
        phrases = self._read_phrases(posts, places)
        keywords = self._read_keywords(posts, places)
        return np.hstack(
            [score_table(posts, self.scores), self.themes.score(posts), phrases, keywords]
        ), places

    def themes_in(self, table: np.ndarray) -> np.ndarray:
        return table[:, len(self.scores) : len(self.scores) + len(self.themes.names)]

    def directions(self, reader: str) -> dict[str, np.ndarray]:
        """For each tone and theme, the weights over the embedding that raise it."""
        tones = {name: score_weights(reader, name) for name in self.scores}
        themes = zip(self.themes.names, self.themes.weights[:, 1:], strict=True)
        return tones | {THEME_PREFIX + name: weights for name, weights in themes}

    def _read_phrases(self, posts: Sequence[PostFeatures], places: list[Places]) -> np.ndarray:
        found = find_phrases(posts, self.phrases)
        columns = [phrase_column(phrase) for phrase in self.phrases]
        for row, first, last, number in np.column_stack(found).tolist():
            spans = posts[row].spans
            places[row].setdefault(columns[number], []).append((spans[first][0], spans[last][1]))
        return found.table(len(posts), len(self.phrases)).toarray()

    def _read_keywords(self, posts: Sequence[PostFeatures], places: list[Places]) -> np.ndarray:
        table = np.zeros((len(posts), len(self.keywords)), dtype=bool)
        for number, keyword in enumerate(self.keywords):
            for row, post in enumerate(posts):
                if f" {keyword} " in f" {post.cleaned} ":
                    table[row, number] = True
                    places[row][keyword_column(keyword)] = _keyword_places(post, keyword.split())
        return table

    def to_dict(self) -> dict[str, Any]:
        return {
            "scores": self.scores,
            "phrases": self.phrases,
            "keywords": self.keywords,
            "themes": self.themes.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        phrases = [tuple(phrase) for phrase in stored["phrases"]]
        return cls(stored["scores"], Themes.from_dict(stored["themes"]), phrases, stored["keywords"])


def _keyword_places(post: PostFeatures, keyword: list[str]) -> list[tuple[int, int]]:
    words = post.cleaned.split()
    # The cleaned words are some of the lemmas, in the same order.
    lemmas = zip(post.lemmas, post.spans, strict=True)
    spans = [next(span for lemma, span in lemmas if lemma == word) for word in words]
    return [
        (spans[first][0], spans[first + len(keyword) - 1][1])
        for first in range(len(words))
        if words[first : first + len(keyword)] == keyword
    ]
