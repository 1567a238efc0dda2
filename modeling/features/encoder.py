"""Sentence embeddings from MiniLM on onnxruntime."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from modeling.features.resources import ENCODER_MODEL, ENCODER_TOKENIZER, encoder_folder

DIMENSIONS = 384
# The encoder was trained on 128 tokens, two of which mark the start and the end.
_WINDOW = 126


class Encoder:
    def __init__(self) -> None:
        folder = encoder_folder()
        self._tokenizer = Tokenizer.from_file(str(folder / ENCODER_TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / ENCODER_MODEL, options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit-length row for each plain text."""
        rows = [self._encode_one(text) for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def _encode_one(self, text: str) -> np.ndarray:
        # Never batched: the int8 model scales by the whole batch, so neighbours would change the result.
        first, *tokens, last = self._tokenizer.encode(text).ids
        total = np.zeros(DIMENSIONS)
        for start in range(0, max(len(tokens), 1), _WINDOW):
            ids = np.array([[first, *tokens[start : start + _WINDOW], last]], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            total += self._session.run(None, inputs)[0][0].sum(axis=0)
        return total / np.sqrt(np.square(total).sum())


@cache
def load_encoder() -> Encoder:
    return Encoder()
