"""A post's words as lemmas. Each is looked up alone, so a phrase reads the same by itself and in a post."""

import re
from typing import NamedTuple

from modeling.features.dictionary import is_small, lemma_of
from modeling.features.text import PlainText, plain_text

# Chinese and Japanese have no spaces, so each sign counts as a word.
_SIGN = r"[\u3040-\u30ff\u3400-\u9fff]"
# To Python, the vowel marks of Hebrew, Arabic and the Indic scripts are no letters.
_MARK = r"[\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u102b-\u103e]"
_WORD = rf"{_SIGN}|(?:[^\W_{_SIGN[1:-1]}]|{_MARK})+"
_ANY_LANGUAGE = re.compile(_WORD)
# Lemmas for what ends a sentence, and for what ends a clause or a line. No phrase runs past a full stop.
PAUSES = FULL_STOP, COMMA = ".", ","
_PAUSE = re.compile(r"[.!?,;:](?=\W?\s)|[。，\n]")
# "Don't" and "dont" are both "do" and "not". An "'s" may be "is", "has" or a genitive, and is passed over.
_HELPING_VERB = "do|does|did|is|are|was|were|has|have|had|ca|wo|should|would|could|must|need"
_ENGLISH = re.compile(
    rf"\b(?:(?:{_HELPING_VERB})(?=n'?t\b)|can(?=not\b))|(?P<negation>\Bn[o']?t\b)"
    rf"|\b(?:'(?:re|m|ve|ll|d)|(?P<unclear>'s))\b|{_WORD}",
    re.IGNORECASE,
)


class Words(NamedTuple):
    lemmas: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]  # in the original post
    content: list[str]  # the lemmas without small words or numbers
    counts: dict[str, float]  # of parts of speech, where they are known


def look_up_words(post: PlainText) -> Words:
    language = post.language
    lemmas: list[str] = []
    spans, place = [], 0
    for word in (_ENGLISH if language == "en" else _ANY_LANGUAGE).finditer(post.text):
        if lemmas and (stop := _PAUSE.search(post.text, place, word.start())):
            lemmas.append(FULL_STOP if stop.group() in ".!?。" else COMMA)
            spans.append(post.original_span(*stop.span()))
        place = word.end()
        if word.lastgroup != "unclear":
            lemmas.append("not" if word.lastgroup == "negation" else lemma_of(word.group(), language))
            spans.append(post.original_span(*word.span()))
    content = [one for one in lemmas if not (one in PAUSES or one.isdigit() or is_small(one, language))]
    return Words(tuple(lemmas), tuple(spans), content, {})


def lemmas_of(phrase: str, language: str) -> tuple[str, ...]:
    return look_up_words(plain_text(phrase, language)).lemmas
