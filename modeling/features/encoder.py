"""Token vectors and sentence embeddings from MiniLM on onnxruntime."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from modeling.features.resources import ENCODER_MODEL, ENCODER_TOKENIZER, encoder_folder

DIMENSIONS = 384
# The encoder was trained on 128 tokens, two of which mark the start and the end.
_WINDOW = 126
_START, _END, _FULL_STOP = 101, 102, 1012


class Reading(NamedTuple):
    """What the encoder makes of one text."""

    tokens: np.ndarray
    vectors: np.ndarray  # one for each token
    embedding: np.ndarray  # of the whole text, at unit length


class Encoder:
    def __init__(self) -> None:
        folder = encoder_folder()
        self._tokenizer = Tokenizer.from_file(str(folder / ENCODER_TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._session = open_network(folder / ENCODER_MODEL)

    def read(self, text: str) -> Reading:
        return self.read_parts([text])[0]

    def read_parts(self, parts: Sequence[str]) -> tuple[Reading, list[slice]]:
        """The text that the parts make up, and where each part's tokens stand in it."""
        part_tokens = [self._tokenizer.encode(part, add_special_tokens=False).ids for part in parts]
        # The scorers need at least one token.
        tokens = list(chain.from_iterable(part_tokens)) or [_FULL_STOP]
        windows = [self._run(tokens[start : start + _WINDOW]) for start in range(0, len(tokens), _WINDOW)]
        total = np.vstack(windows).sum(axis=0)
        vectors = np.vstack([window[1:-1] for window in windows])
        places = [slice(*ends) for ends in pairwise(accumulate(map(len, part_tokens), initial=0))]
        return Reading(np.array(tokens, dtype=np.int64), vectors, total / np.linalg.norm(total)), places

    def _run(self, tokens: list[int]) -> np.ndarray:
        # Never batched: the int8 model scales by the whole batch, so neighbours would change the result.
        ids = np.array([[_START, *tokens, _END]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0]


def open_network(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def load_encoder() -> Encoder:
    return Encoder()
