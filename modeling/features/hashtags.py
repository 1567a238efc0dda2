"""Split a hashtag into its words."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from importlib.resources import files
from math import inf, log

from modeling.features.dictionary import is_negation, is_small, look_up

_LOWER, _UPPER = "a-zß-öø-ÿ", "A-ZÀ-ÖØ-Þ"
_WORD_BREAK = re.compile(rf"_|(?<=[{_LOWER}])(?=[{_UPPER}0-9])|(?<=[{_UPPER}])(?=[{_UPPER}][{_LOWER}]{{2}})")
_UNBROKEN_LETTERS = re.compile(r"\b[^\W\d]{6,60}(?![^\W\d])")
# By a word's length, how often it must occur. Nearly any name can be spelled with rare short words.
_MIN_COUNTS = {1: 10**9, 2: 2 * 10**8, 3: 5 * 10**6}
_COUNTED_WORDS = 10**12
# Where there are no counts, a word shorter than this must be a small word.
_SHORTEST_RARE_WORD = 4
_LONGEST_WORD = 20
# Or #antifa would be “ant if a”.
_MIN_MEAN_LENGTH = 2.5


def split_at_capitals(hashtag: str) -> str:
    return _WORD_BREAK.sub(" ", hashtag.removeprefix("#"))


@lru_cache(10_000)
def spell_out(hashtag: str, language: str) -> str:
    """#SendThemBack and #sendthemback both become three words."""
    cost = _english_cost if language == "en" else partial(_dictionary_cost, language=language)

    def split(letters: re.Match[str]) -> str:
        lower = letters.group().lower()
        words = _cheapest_words(lower, cost)
        return " ".join(words) if 1 < len(words) <= len(lower) / _MIN_MEAN_LENGTH else letters.group()

    return _UNBROKEN_LETTERS.sub(split, split_at_capitals(hashtag))


def _cheapest_words(letters: str, cost: Callable[[str], float]) -> list[str]:
    """Empty if no words spell these letters. What is no word has an infinite cost."""
    if cost(letters) < inf:
        return [letters]
    # For each place that whole words reach, the cheapest that do.
    best: dict[int, tuple[float, list[str]]] = {0: (0, [])}
    for end in range(1, len(letters) + 1):
        starts = [at for at in best if end - at <= _LONGEST_WORD]
        total, start = min(((best[at][0] + cost(letters[at:end]), at) for at in starts), default=(inf, 0))
        if total < inf:
            best[end] = total, [*best[start][1], letters[start:end]]
    return best[len(letters)][1] if len(letters) in best else []


def _english_cost(part: str) -> float:
    count = int(_english_counts().get(part, 0))
    return log(_COUNTED_WORDS / count) if count >= _MIN_COUNTS.get(len(part), 1) else inf


def _dictionary_cost(part: str, language: str) -> float:
    if len(part) < _SHORTEST_RARE_WORD:
        return 1 if is_small(part, language) or is_negation(part, language) else inf
    return 1 if look_up(part, language) else inf


@cache
def _english_counts() -> dict[str, str]:
    """SymSpell's list of words. Its own loader also prepares to correct them, which takes half a second."""
    lines = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").splitlines()
    return dict(map(str.split, lines))
