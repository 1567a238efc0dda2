"""Everything that the compact recipe may build a pattern from."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from modeling.features.names import NAMES
from modeling.patterns import Item
from modeling.recipes.columns import phrase_column
from modeling.recipes.phrases import Phrase
from modeling.recipes.search import Conjunction
from modeling.recipes.vocabulary import (
    PRESENT,
    THEME_LEVELS,
    THEME_PREFIX,
    TONE_LEVELS,
    TONES,
    banned_families,
    family,
)

# “Send them back” and “get out” are mostly small words, and say a great deal.
_TELLING = {"back", "out", "bill", "fire", "system", "cry", "never", "nobody", "nothing", "not", "no"}
_SMALL_WORDS = (ENGLISH_STOP_WORDS - _TELLING) | {"just", "s", "m", "ve", "ll", "d", "'s", "’s"}
_LOOSE_ENDS = {"a", "an", "the", "and", "or", "but", "of", "that"}


def says_something(phrase: Phrase) -> bool:
    """False for “of the”, and for “illegal and”, which only looks like more than “illegal”."""
    if phrase[-1] in _LOOSE_ENDS or phrase[0] in _LOOSE_ENDS - {"the"}:
        return False
    if any("@" in word for word in phrase):
        return False
    return any(word not in _SMALL_WORDS and len(word) > 1 for word in phrase)


class Items:
    """Numbers the items: the graded ones (INTER features, then themes), then the phrases."""

    def __init__(self, theme_names: list[str], phrases: list[Phrase], banned_patterns: list[str]) -> None:
        self._columns = [*NAMES, *(THEME_PREFIX + name for name in theme_names)]
        self.graded = [Item(name, ">", level) for name in TONES for level in TONE_LEVELS]
        self.graded += [
            Item(THEME_PREFIX + name, ">", level) for name in theme_names for level in THEME_LEVELS
        ]
        self.phrases = phrases
        self._banned = banned_families(banned_patterns)

    def test_graded(self, inter_values: np.ndarray, theme_scores: np.ndarray) -> np.ndarray:
        """Rows × graded items."""
        values = dict(zip(self._columns, [*inter_values.T, *theme_scores.T], strict=True))
        tests = [(values[item.feature] > item.value) == (item.operator == ">") for item in self.graded]
        return np.array(tests).T

    def conditions(self, conjunction: Conjunction) -> tuple[Item, ...]:
        phrases = [Item(phrase_column(phrase), ">", PRESENT) for phrase in self.phrases_in([conjunction])]
        return (*phrases, *(self.graded[number] for number in conjunction if number < len(self.graded)))

    def phrases_in(self, conjunctions: Sequence[Conjunction]) -> list[Phrase]:
        numbers = {number - len(self.graded) for conjunction in conjunctions for number in conjunction}
        return [self.phrases[number] for number in sorted(numbers) if number >= 0]

    def alone(self, phrase: Phrase) -> Conjunction:
        return (len(self.graded) + self.phrases.index(phrase),)

    def allow(self, conjunction: Conjunction) -> bool:
        """No feature or word twice, and no banned pattern, not even narrowed by a further item."""
        conditions = self.conditions(conjunction)
        if any(set(one) & set(other) for one, other in combinations(self.phrases_in([conjunction]), 2)):
            return False
        if len({item.feature for item in conditions}) < len(conjunction):
            return False
        parts = (part for size in (1, 2, 3) for part in combinations(conditions, size))
        return not self._banned or not any(family(part) in self._banned for part in parts)
