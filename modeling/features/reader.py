"""A tuned encoder on onnxruntime. One pass gives a post's scores, its stance and its embedding."""

import json
import re
from bisect import bisect
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from modeling.features.names import STANCE
from modeling.features.readers import WEIGHTS, network_of
from modeling.features.resources import TABLE, TOKENIZER, token_folder

LAYERS, WORD_MAP = "layers.onnx", "words.npy"
TABLE_NAME = "embeddings.word_embeddings.weight"
# The encoders were trained on 128 tokens, two of which mark the start and the end.
_WINDOW = 126
# One hostile passage makes a long post hostile, however calm the rest of it is.
_FROM_THE_WORST_WINDOW = ("abusive", "hate-speech", STANCE)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
# Positive minus negative, cut into very negative, negative, neutral, positive and very positive.
_SCORE_TAG_CUTS = (-0.75, -0.25, 0.25, 0.75)
_CLEAR_POLARITY = 0.05
_REMEMBERED_WORDS = 20_000


class Reading(NamedTuple):
    scores: dict[str, float]
    embedding: np.ndarray


class Reader:
    def __init__(self, weights: Path, tokens: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokens / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._table = _mapped_table(tokens / TABLE)
        self._word_map = np.load(weights / WORD_MAP).astype(np.float32)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Higher levels bring in SkipLayerNormalization, which adds half to the network's time.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._layers = onnxruntime.InferenceSession(weights / LAYERS, options, ["CPUExecutionProvider"])
        about = self._layers.get_modelmeta().custom_metadata_map
        self._scores: list[str] = json.loads(about["scores"])
        # The embedding's last values stand for these scores and kinds of sentence. The rest is the subject.
        self.heads: list[str] = self._scores + json.loads(about["kinds"])
        self.word_vector = lru_cache(_REMEMBERED_WORDS)(self._word_vector)

    def read(self, text: str) -> Reading:
        """Posts are never batched: the int8 layers scale by all that they see, so neighbours would matter."""
        encoding = self._tokenizer.encode(text)
        start, *tokens, end = encoding.ids
        count = max(-(-len(tokens) // _WINDOW), 1)
        cuts = [len(tokens) * number // count for number in range(count + 1)]
        windows = [self._run([start, *tokens[first:last], end]) for first, last in pairwise(cuts)]
        embeddings, chances, tones = zip(*windows, strict=True)

        scores = dict(zip(self._scores, _mean(chances).tolist(), strict=True))
        if count > 1:
            worst = dict(zip(self._scores, np.array(chances).max(axis=0).tolist(), strict=True))
            scores |= {name: worst[name] for name in _FROM_THE_WORST_WINDOW}
        scores["neither"] = 1 - max(scores["abusive"], scores["hate-speech"])
        scores["score tag"] = bisect(_SCORE_TAG_CUTS, scores["positive"] - scores["negative"]) - 2.0
        scores["agreement"] = 1.0
        if breaks := [found.start() for found in _SENTENCE_BREAK.finditer(text)]:
            token_starts = [place for place, _ in encoding.offsets[1:-1]]
            token_tones = np.concatenate([tone[1:-1] for tone in tones]).tolist()
            scores["agreement"] = float(_agree(token_tones, [bisect(token_starts, at - 1) for at in breaks]))
        return Reading(scores, _mean(embeddings))

    def token_vectors(self, text: str) -> np.ndarray:
        return self._table[self._tokenizer.encode(text, add_special_tokens=False).ids].astype(np.float32)

    def _word_vector(self, word: str) -> np.ndarray:
        """What the word typically adds to the embedding of a post that has it."""
        tokens = self.token_vectors(word) - self._word_map[-1]
        # A rare word has many tokens, whose errors would otherwise add up to the post's most telling word.
        return tokens.sum(axis=0) / max(len(tokens), 1) ** 0.5 @ self._word_map[:-1]

    def _run(self, tokens: list[int]) -> list[np.ndarray]:
        return self._layers.run(None, {"tokens": self._table[tokens].astype(np.float32)[None]})


def load_reader(reader: str) -> Reader:
    return _load(network_of(reader))


@cache
def _load(network: str) -> Reader:
    return Reader(WEIGHTS / network, token_folder(network))


def _mean(parts: tuple[np.ndarray, ...]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.mean(parts, axis=0)


def _agree(token_tones: list[float], breaks: list[int]) -> bool:
    """False if one sentence is positive and another negative."""
    # Two tokens, such as "Mr." or "1.", are no sentence.
    sentences = [token_tones[first:last] for first, last in pairwise([0, *breaks, len(token_tones)])]
    # Cubed, because every token takes on a little of the whole post's tone.
    tones = [sum(tone**3 for tone in sentence) / len(sentence) for sentence in sentences if len(sentence) > 2]
    return max(tones, default=0) <= _CLEAR_POLARITY or min(tones) >= -_CLEAR_POLARITY


def _mapped_table(path: Path) -> np.ndarray:
    """The token table of a safetensors file. Only the rows that are used are ever read from the disk."""
    with path.open("rb") as file:
        entry = json.loads(file.read(int.from_bytes(file.read(8), "little")))[TABLE_NAME]
        offset = file.tell() + entry["data_offsets"][0]
    number_type = {"F32": "<f4", "I8": "i1"}[entry["dtype"]]
    return np.asarray(np.memmap(path, number_type, "r", offset, tuple(entry["shape"])))
