"""The phrases that an admin typed, read as the study's posts are read."""

from modeling.features import extract
from modeling.features.dictionary import is_small
from modeling.features.readers import PAPER
from modeling.features.words import COMMA, lemmas_of
from modeling.recipes.material import Material
from modeling.recipes.phrases import Phrase, passes_commas
from modeling.recipes.settings import Settings


class Typed:
    """A few words do not show their language, so each phrase is read in every language of the study."""

    def __init__(self, material: Material, settings: Settings) -> None:
        self._reader = material.reader
        self._languages = sorted({post.language for post in material.posts})
        self.added = {phrase: text.strip() for text in settings.added_phrases for phrase in self.read(text)}
        self.banned = {self._core(phrase) for text in settings.banned_phrases for phrase in self.read(text)}

    def read(self, text: str) -> list[Phrase]:
        if self._reader == PAPER:
            readings = [extract([text], PAPER)[0].lemmas]
        else:
            readings = [_plainest(lemmas_of(text, language)) for language in self._languages]
        return [phrase for phrase in dict.fromkeys(readings) if phrase]

    def _core(self, phrase: Phrase) -> Phrase:
        """Without a small word before it, or a ban on “the election” would leave “election”."""
        is_loose = len(phrase) == 2 and any(is_small(phrase[0], code) for code in self._languages)
        return phrase[1:] if is_loose else phrase


def _plainest(phrase: Phrase) -> Phrase:
    """Without its commas, where it then matches posts both with and without them."""
    bare = tuple(word for word in phrase if word != COMMA)
    return bare if passes_commas(bare) else phrase
