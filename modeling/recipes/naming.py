"""Tell the phrases that only name a group, a place or a person from those that say something of it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from modeling.features import PostFeatures, extract
from modeling.features.dictionary import is_name, is_negation, is_small, look_up
from modeling.recipes.groups import NAMES, RELATED, likeness
from modeling.recipes.phrases import Phrase

# A word beside a name says something of it when it sounds at least this negative or insulting.
LOADED = 0.2
INSULTING = 0.3
# Many people write a name without its capital, but few give one to another word.
CAPITALISED_SHARE = 0.25
_AFTER_A_SMALL_LETTER = re.compile(r"[^\W\d_],? $")


class Naming:
    """Three signs of a name, of which one is enough: the dictionary, the posts' capitals, and the reader."""

    def __init__(
        self, reader: str, languages: Sequence[str], posts: Sequence[PostFeatures], texts: Sequence[str]
    ) -> None:
        self._reader = reader
        self._languages = languages
        self._capitalised = _capitalised(posts, texts)
        self._readings: dict[str, PostFeatures] = {}

    def is_small(self, word: str) -> bool:
        # Two Latin letters are mostly a piece of a word or of a name, as in “de Blasio”.
        is_short = len(word) < (3 if word.isascii() else 2)
        return is_short or word.isdigit() or any(is_small(word, code) for code in self._languages)

    def is_negation(self, word: str) -> bool:
        return any(is_negation(word, code) for code in self._languages)

    def main_words(self, phrase: Phrase) -> list[str]:
        return [word for word in phrase if not self.is_small(word)]

    def read(self, phrases: Iterable[Phrase]) -> None:
        new = sorted({word for phrase in phrases for word in phrase} - self._readings.keys())
        self._readings.update(zip(new, extract(new, self._reader), strict=True))

    def only_names(self, words: Phrase) -> bool:
        """True for “in England” and “Chinese people”, and false for “China virus”."""
        self.read([words])
        content = self.main_words(words)
        others = [word for word in content if not self.is_name(word)]
        return len(others) < len(content) and not any(map(self.is_loaded, others))

    def is_insult(self, phrase: Phrase) -> bool:
        [reading] = extract([" ".join(phrase)], self._reader)
        return max(reading.values["abusive"], reading.stance) > INSULTING

    def is_name(self, word: str) -> bool:
        in_dictionary = any(is_name(word, code) for code in self._languages)
        return in_dictionary or word in self._capitalised or likeness(word, self._reader) > NAMES

    def is_known(self, word: str) -> bool:
        return any(look_up(word, code) for code in self._languages)

    def is_ordinary(self, word: str) -> bool:
        """In the dictionary, and neither a name nor hostile by itself."""
        return self.is_known(word) and not self.is_name(word) and self._readings[word].stance < INSULTING

    def is_apt(self, word: str) -> bool:
        """It sounds insulting, as “stop” does not, or has to do with groups or migration, as “visa” has."""
        return self._readings[word].values["abusive"] > INSULTING or likeness(word, self._reader) > RELATED

    def is_loaded(self, word: str) -> bool:
        values = self._readings[word].values
        return max(values["negative"], values["abusive"]) > LOADED


def _capitalised(posts: Sequence[PostFeatures], texts: Sequence[str]) -> set[str]:
    """The words that often have a capital inside a sentence. German gives one to every noun."""
    inside: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for post, text in zip(posts, texts, strict=True):
        if post.language == "de":
            continue
        for lemma, (start, _) in zip(post.lemmas, post.spans, strict=True):
            before = text[max(start - 3, 0) : start]
            if before.islower() and _AFTER_A_SMALL_LETTER.search(before):
                inside[lemma] += 1
                capitals[lemma] += text[start].isupper()
    return {lemma for lemma, count in capitals.items() if count > CAPITALISED_SHARE * inside[lemma]}
