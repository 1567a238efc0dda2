"""Lemmas and part-of-speech counts from spaCy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import spacy
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc

from modeling.features.resources import pipeline_folder
from modeling.features.text import PlainText

# One of the paper's keywords is "back country", so "back" was no stop word there.
_STOP_WORDS = STOP_WORDS - {"back"}
_COUNTED_TAGS = ("ADJ", "AUX", "NUM", "PROPN")
# spaCy remembers every word it meets. Past this many, a fresh pipeline keeps memory flat.
MAX_REMEMBERED_STRINGS = 200_000


@dataclass(frozen=True)
class Syntax:
    cleaned: str
    lemmas: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    values: dict[str, float]


def analyse(posts: Sequence[PlainText]) -> list[Syntax]:
    pipeline = _load_pipeline(pipeline_folder())
    docs = pipeline.pipe([post.text for post in posts], batch_size=len(posts), disable=["lemmatizer"])
    results = [_read(doc, post, pipeline) for doc, post in zip(docs, posts, strict=True)]
    if len(pipeline.vocab.strings) > MAX_REMEMBERED_STRINGS:
        _load_pipeline.cache_clear()
    return results


@cache
def _load_pipeline(folder: Path) -> Language:
    return spacy.load(folder, exclude=["parser", "senter", "ner"])


def _read(doc: Doc, post: PlainText, pipeline: Language) -> Syntax:
    tags = Counter(token.pos_ for token in doc)
    for token in doc:
        # Names keep their plural, and "Mexicans" or "Illegal Aliens" must match the singular too.
        if token.tag_ == "NNPS":
            token.pos_ = "NOUN"
    pipeline.get_pipe("lemmatizer")(doc)

    lemmas, spans, content = [], [], []
    for token in doc:
        word = token.text
        if token.tag_ == "POS" or not any(map(str.isalnum, word)):
            continue
        lemma = "not" if token.norm_ == "not" else token.lemma_.lower()
        lemmas.append(lemma)
        spans.append(post.original_span(token.idx, token.idx + len(word)))
        if lemma.isalpha() and lemma not in _STOP_WORDS and word.lower() not in _STOP_WORDS:
            content.append(lemma)

    values = {tag: float(tags[tag]) for tag in _COUNTED_TAGS}
    values |= {"ALPHAS": float(len(content)), "HASHTAGS": float(post.hashtags), "URLs": float(post.has_link)}
    return Syntax(" ".join(content), tuple(lemmas), tuple(spans), values)
