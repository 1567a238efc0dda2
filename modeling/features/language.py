"""Tell a post's language, and choose the reader for a study. In doubt, a post can be read."""

import re
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from modeling.features.readers import ENGLISH, MULTILINGUAL, READERS, network_of
from modeling.features.text import bare_text

_OTHER_SCRIPT = re.compile(r"[^\x00-\u024f\u1e00-\u1eff\u2000-\u20cf]")
_ENOUGH_CHARACTERS = 2000
# Slangy English often looks like Nigerian Pidgin, and the identifier tells dialects from their languages.
_SAME_AS = {"pcm": "en", "ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "nn": "no", "bs": "hr"}
# A few words look like almost any small language. So chances are weighed by how common a language is.
_EXPECTED = {ENGLISH: {"en": 15.0}, MULTILINGUAL: {"en": 15.0, "es": 15.0}}
_WIDELY_WRITTEN = READERS[MULTILINGUAL].languages - {"gl", "ku"} | {"sw", "tl"}
_RARE = 0.02
_FEWEST_WORDS = 3
_ENGLISH_WORDS = frozenset(
    "about all and are been but by can for from has how if it just like not of our out she that the their "  # noqa: SIM905
    "them there they this to were what when who why will with would you your".split()
)
# Of a post's characters, so that a few English words in another language's post are not enough.
_ENGLISH_SHARE = 0.06
# A study is English when the multilingual reader would gain it less than this share of its posts.
_NEARLY_NONE = 0.05


def language_of(post: str, reader: str) -> str:
    """The ISO 639 code."""
    if _is_plainly_english(post[:_ENOUGH_CHARACTERS]):
        return "en"
    expected = _EXPECTED[network_of(reader)]
    text = bare_text(post[:_ENOUGH_CHARACTERS]).lower()
    letters = "".join(filter(str.isalpha, text))
    if len(_OTHER_SCRIPT.findall(letters)) > len(letters) / 2:
        chances = _chances(text)
        return max(chances.keys() - expected.keys(), key=lambda code: (_weighed(chances, code, {}), code))
    # One hashtag in another script would outweigh a whole English sentence.
    words = _OTHER_SCRIPT.sub(" ", text).split()
    likeliest, _ = _identifier().classify(" ".join(words))
    if likeliest in expected:
        return likeliest
    chances = _chances(" ".join(words))
    candidates = expected if len(words) < _FEWEST_WORDS or not letters else chances
    return max(candidates, key=lambda code: _weighed(chances, code, expected))


def choose_reader(texts: Sequence[str]) -> str:
    """The reader for a study of which these posts are a sample. Nothing is downloaded."""
    # The English reader's own judgement, which calls a post English when in doubt.
    languages = [language_of(text, ENGLISH) for text in texts]
    gained = sum(code != "en" and code in READERS[MULTILINGUAL].languages for code in languages)
    return MULTILINGUAL if gained > _NEARLY_NONE * len(languages) else ENGLISH


def _is_plainly_english(post: str) -> bool:
    """Many English posts are, and the identifier is slow."""
    found = _ENGLISH_WORDS.intersection(post.lower().split())
    return len(found) >= _FEWEST_WORDS and sum(map(len, found)) > _ENGLISH_SHARE * len(post)


def _weighed(chances: dict[str, float], code: str, expected: dict[str, float]) -> float:
    return chances[code] * expected.get(code, 1.0 if code in _WIDELY_WRITTEN else _RARE)


def _chances(text: str) -> dict[str, float]:
    chances = dict(_identifier().rank(text))
    for variety, code in _SAME_AS.items():
        chances[code] += chances.pop(variety)
    return chances


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
