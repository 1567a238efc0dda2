"""Split a hashtag into its words."""

import re
from functools import cache
from importlib.resources import files

from symspellpy import SymSpell

_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNBROKEN_LETTERS = re.compile(r"\b[a-zA-Z]{6,60}(?![a-zA-Z])")
# By a word's length, how often it must occur. Nearly any name can be spelled with rare short words.
_MIN_COUNTS = {1: 10**9, 2: 2 * 10**8, 3: 5 * 10**6}
# Or #antifa would be “ant if a”.
_MIN_MEAN_LENGTH = 2.5


def spell_out(hashtag: str) -> str:
    """#SendThemBack and #sendthemback both become three words."""
    return _UNBROKEN_LETTERS.sub(_split, _WORD_BREAK.sub(" ", hashtag.removeprefix("#")))


def _split(letters: re.Match[str]) -> str:
    dictionary = _dictionary()
    words = dictionary.word_segmentation(letters.group().lower()).segmented_string.split()
    are_known = all(dictionary.words.get(word, 0) >= _MIN_COUNTS.get(len(word), 1) for word in words)
    is_split = 1 < len(words) <= len(letters.group()) / _MIN_MEAN_LENGTH
    return " ".join(words) if are_known and is_split else letters.group()


@cache
def _dictionary() -> SymSpell:
    dictionary = SymSpell(max_dictionary_edit_distance=0)
    dictionary.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    return dictionary
