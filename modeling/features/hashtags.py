"""Split a hashtag into its words."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from symspellpy import SymSpell

from modeling.features.dictionary import is_negation, is_small, look_up

_LOWER, _UPPER = "a-zß-öø-ÿ", "A-ZÀ-ÖØ-Þ"
_WORD_BREAK = re.compile(rf"_|(?<=[{_LOWER}])(?=[{_UPPER}0-9])|(?<=[{_UPPER}])(?=[{_UPPER}][{_LOWER}]{{2}})")
_UNBROKEN_LETTERS = re.compile(r"\b[^\W\d]{6,60}(?![^\W\d])")
# By a word's length, how often it must occur. Nearly any name can be spelled with rare short words.
_MIN_COUNTS = {1: 10**9, 2: 2 * 10**8, 3: 5 * 10**6}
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

    def split(letters: re.Match[str]) -> str:
        lower = letters.group().lower()
        words = _likeliest_english_words(lower) if language == "en" else _fewest_words(lower, language)
        return " ".join(words) if 1 < len(words) <= len(lower) / _MIN_MEAN_LENGTH else letters.group()

    return _UNBROKEN_LETTERS.sub(split, split_at_capitals(hashtag))


def _likeliest_english_words(letters: str) -> list[str]:
    counts = _english_counts()
    if letters in counts.words:
        return [letters]
    words = counts.word_segmentation(letters).segmented_string.split()
    are_known = all(counts.words.get(word, 0) >= _MIN_COUNTS.get(len(word), 1) for word in words)
    return words if are_known else []


def _fewest_words(letters: str, language: str) -> list[str]:
    def is_word(part: str) -> bool:
        if len(part) < _SHORTEST_RARE_WORD:
            return is_small(part, language) or is_negation(part, language)
        return look_up(part, language) is not None

    if is_word(letters):
        return [letters]
    # For each place that whole words reach, the fewest that do.
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(letters) + 1):
        starts = sorted((at for at in best if end - at <= _LONGEST_WORD), key=lambda at: (len(best[at]), at))
        start = next((at for at in starts if is_word(letters[at:end])), None)
        if start is not None:
            best[end] = [*best[start], letters[start:end]]
    return best.get(len(letters), [])


@cache
def _english_counts() -> SymSpell:
    counts = SymSpell(max_dictionary_edit_distance=0)
    counts.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    return counts
