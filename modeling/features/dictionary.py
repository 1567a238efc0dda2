"""What libraries know about a language's words: simplemma their lemmas, and spaCy which ones are small.

Lemmas are in lower case and have no accents, so a word matches however carefully it was typed.
"""

import json
import re
import runpy
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from simplemma.strategies.dictionaries import StreamDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from modeling.features.readers import WEIGHTS

NEGATIONS = WEIGHTS / "negations.json"
# Where the libraries' codes differ from ours.
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs"}
_SPACY_CODES = {"no": "nb"}
_ACCENT = re.compile(r"[\u0300-\u036f]")
_LONGEST_WORD = 40
# These read the packed lists as they are. As a dict, Polish alone would take half a gigabyte.
_DICTIONARIES = StreamDictionaryFactory(cache_max_size=len(SUPPORTED_LANGUAGES))


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


@lru_cache(100_000)
def lemma_of(word: str, language: str) -> str:
    """A word that the dictionary lacks is its own lemma."""
    lemma = look_up(word, language) or word
    if lemma == word.lower():
        # The dictionary has "americans" as a word of its own, and knows better with a capital.
        lemma = _dictionary(language).get(word.capitalize(), lemma)
    return without_accents(lemma.lower()).replace(" ", "-")


def look_up(word: str, language: str) -> str | None:
    if len(word) > _LONGEST_WORD:
        return None
    return next(filter(None, map(_dictionary(language).get, _spellings(word, language))), None)


def is_small(lemma: str, language: str) -> bool:
    """Whether it is a word like "the". A negation never is, since it turns a sentence round."""
    return lemma in _small_words(language)


def is_negation(lemma: str, language: str) -> bool:
    return lemma in _negations().get(language, ())


def is_name(lemma: str, language: str) -> bool:
    """Whether the dictionary has it only with a capital. It misses names that are words too, like China."""
    # German gives every noun a capital.
    return language != "de" and len(lemma) > 2 and (look_up(lemma, language) or "").istitle()


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list, read without importing spaCy, which takes a second and 100 MB."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / _SPACY_CODES.get(language, language) / "stop_words.py"
    return frozenset(runpy.run_path(str(path))["STOP_WORDS"] if path.is_file() else ())


def _spellings(word: str, language: str) -> list[str]:
    """As it is written, and then as it may have been meant: with a capital, or with other accents."""
    lower = word.lower()
    bare = without_accents(lower)
    accented = _accented_letters(language)
    variants = [
        bare[:place] + other + bare[place + 1 :]
        for place, letter in enumerate(bare)
        for other in accented.get(letter, ())
    ]
    spellings = list(dict.fromkeys([lower, *variants, bare]))
    in_capitals = [word] if word.isupper() else []
    return in_capitals + spellings + [spelling.capitalize() for spelling in spellings]


@cache
def _accented_letters(language: str) -> dict[str, list[str]]:
    """For each plain letter, its accented forms in this language."""
    forms: dict[str, list[str]] = {}
    for letter in sorted(set("".join(stop_words(language)))):
        if (plain := without_accents(letter)) != letter:
            forms.setdefault(plain, []).append(letter)
    return forms


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    code = _SIMPLEMMA_CODES.get(language, language)
    return _DICTIONARIES.get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


@cache
def _small_words(language: str) -> frozenset[str]:
    # One of the paper's keywords is "back country", so "back" was no stop word there.
    words = {without_accents(word) for word in stop_words(language)} - {"back"}
    return frozenset(word for word in words if not is_negation(word, language))


@cache
def _negations() -> dict[str, list[str]]:
    return json.loads(NEGATIONS.read_bytes())
