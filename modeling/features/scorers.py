"""Sentiment, emotion, intent and abuse scores, from a small network on the encoder's token vectors."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from modeling.features.encoder import load_encoder, open_network

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
# Positive minus negative, cut into very negative, negative, neutral, positive and very positive.
_SCORE_TAG_CUTS = (-0.75, -0.25, 0.25, 0.75)
_CLEAR_POLARITY = 0.1


class Scorers:
    def __init__(self, path: Path) -> None:
        self._encoder = load_encoder()
        self._network = open_network(path)
        self._names = self._network.get_modelmeta().custom_metadata_map["scores"].split(",")

    def score_post(self, sentences: Sequence[str]) -> tuple[dict[str, float], np.ndarray]:
        """Every score of a post in plain text, and its embedding."""
        (tokens, vectors, embedding), places = self._encoder.read_parts(sentences)
        scores = self.score(tokens, vectors) | {"agreement": 1.0}
        # A lone word, such as "Mr." or "1.", is no sentence.
        places = [
            at for at, text in zip(places, sentences, strict=True) if " " in text and at.stop > at.start
        ]
        if len(places) > 1:
            polarities = [_polarity(self.score(tokens[at], vectors[at])) for at in places]
            if max(polarities) > _CLEAR_POLARITY and min(polarities) < -_CLEAR_POLARITY:
                scores["agreement"] = 0.0
        return scores, embedding

    def score(self, tokens: np.ndarray, vectors: np.ndarray) -> dict[str, float]:
        """Every score but agreement."""
        [chances] = self._network.run(None, {"tokens": tokens, "vectors": vectors.astype(np.float32)})
        scores = dict(zip(self._names, chances.tolist(), strict=True))
        scores["neither"] = 1 - max(scores["abusive"], scores["hate-speech"])
        scores["score tag"] = bisect(_SCORE_TAG_CUTS, _polarity(scores)) - 2.0
        return scores


@cache
def load_scorers(path: Path) -> Scorers:
    return Scorers(path)


def split_sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)


def _polarity(scores: dict[str, float]) -> float:
    return scores["positive"] - scores["negative"]
