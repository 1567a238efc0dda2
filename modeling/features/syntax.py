"""The paper's lemmas and part-of-speech counts, from spaCy's tagger."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import cast

import spacy
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.lookups import Table
from spacy.pipeline import Lemmatizer
from spacy.tokens import Doc, MorphAnalysis, Token

from modeling.features.names import TAG_COUNTS
from modeling.features.resources import pipeline_folder, replace_pipeline
from modeling.features.text import PlainText
from modeling.features.words import Words

# One of the paper's keywords is "back country", so "back" was no stop word there.
_STOP_WORDS = STOP_WORDS - {"back"}
_UNUSED = ["parser", "senter", "ner"]
# spaCy remembers every word it meets. Past this many, a fresh pipeline keeps memory flat.
MAX_REMEMBERED_STRINGS = 200_000


def analyse(posts: Sequence[PlainText]) -> list[Words]:
    pipeline = _load_pipeline(pipeline_folder())
    docs = pipeline.pipe([post.text for post in posts], batch_size=len(posts), disable=["lemmatizer"])
    results = [_read(doc, post, pipeline) for doc, post in zip(docs, posts, strict=True)]
    if len(pipeline.vocab.strings) > MAX_REMEMBERED_STRINGS:
        _load_pipeline.cache_clear()
    return results


@cache
def _load_pipeline(folder: Path) -> Language:
    try:
        pipeline = spacy.load(folder, exclude=_UNUSED)
    except Exception as error:  # Each kind of damaged file raises an error of its own.
        pipeline = spacy.load(replace_pipeline(error), exclude=_UNUSED)
    # The lemmatizer searches these long lists for every new word; sets give the same answers at once.
    dictionary = _dictionary(pipeline)
    dictionary.update({part: frozenset(words) for part, words in dictionary.items()})
    return pipeline


def _dictionary(pipeline: Language) -> Table:
    """Known words by part of speech."""
    return cast(Lemmatizer, pipeline.get_pipe("lemmatizer")).lookups.get_table("lemma_index")


def _read(doc: Doc, post: PlainText, pipeline: Language) -> Words:
    tags = Counter(token.pos_ for token in doc)
    nouns = _dictionary(pipeline)["noun"]
    for token in doc:
        # Names keep their plural, but "Mexicans" and "Illegal Aliens" must match the singular too.
        if token.pos_ == "PROPN" and _is_plural(token, nouns):
            token.pos_ = "NOUN"
            token.morph = MorphAnalysis(doc.vocab, "Number=Plur")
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

    return Words(tuple(lemmas), tuple(spans), content, {tag: float(tags[tag]) for tag in TAG_COUNTS})


def _is_plural(name: Token, nouns: frozenset[str]) -> bool:
    word = name.lower_
    return name.tag_ == "NNPS" or (len(word) > 5 and word.endswith("s") and word[:-1] in nouns)
