"""Say when a post has nothing that an English model can judge. In doubt, a post is usable."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

NO_TEXT = "The post has no words to judge."
NOT_ENGLISH = "The post does not seem to be in English."

_OTHER_SCRIPT = re.compile(r"[^\x00-\u024f\u1e00-\u1eff]")
# Slangy English often looks like Nigerian Pidgin, and a few words of it like almost any small language.
_ENGLISH = ["en", "pcm"]
_OTHERS = "ca cs da de es fi fr hr hu id it nl no pl pt ro sk sv sw tl tr vi".split()  # noqa: SIM905
_FEWEST_WORDS = 3
_TIMES_LIKELIER = 15


def why_unusable(text: str) -> str:
    """The reason, or "" for a usable plain text."""
    letters = "".join(filter(str.isalpha, text))
    if not letters:
        return NO_TEXT
    if len(_OTHER_SCRIPT.findall(letters)) > len(letters) / 2:
        return NOT_ENGLISH
    # One hashtag in another script would outweigh a whole English sentence.
    words = _OTHER_SCRIPT.sub(" ", text).lower().split()
    if len(words) < _FEWEST_WORDS:
        return ""
    chances = dict(_identifier().rank(" ".join(words)))
    english = sum(chances[language] for language in _ENGLISH)
    return NOT_ENGLISH if max(chances.values()) > _TIMES_LIKELIER * english else ""


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_ENGLISH + _OTHERS)
    return identifier
