"""No library lists negations in fifty languages, so the encoder picks them from spaCy's stop words."""

import json
from itertools import compress
from pathlib import Path

from modeling.features.build.encoder import Encoder
from modeling.features.dictionary import lemma_of, stop_words
from modeling.features.readers import MULTILINGUAL, READERS

_ENGLISH = ["not", "no", "never", "nobody", "nothing", "none", "neither", "nor", "without", "nowhere"]
_ALIKE = 0.85


def save_negations(encoder: Encoder, path: Path) -> None:
    english = encoder.embeddings(_ENGLISH)
    others = encoder.embeddings(
        sorted(filter(str.isalpha, stop_words("en") - {*_ENGLISH, "noone", "cannot"}))
    )
    negations = {"en": sorted(_ENGLISH)}
    for language in sorted(READERS[MULTILINGUAL].languages - {"en"}):
        if words := sorted(word for word in stop_words(language) if word.isalpha()):
            vectors = encoder.embeddings(words)
            is_alike = (vectors @ english.T).max(axis=1) > (vectors @ others.T).max(axis=1).clip(min=_ALIKE)
            alike = compress(words, is_alike)
            negations[language] = sorted({lemma_of(word, language) for word in alike})
    lines = [
        f"{json.dumps(code)}: {json.dumps(words, ensure_ascii=False)}" for code, words in negations.items()
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
