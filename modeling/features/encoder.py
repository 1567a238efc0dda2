"""Sentence embeddings from MiniLM on onnxruntime."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from modeling.features.resources import ENCODER_MODEL, ENCODER_TOKENIZER, encoder_folder

DIMENSIONS = 384
# The encoder was trained on 128 tokens, two of which mark the start and the end.
_WINDOW = 126
_START, _END = 101, 102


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
        rows = [self.encode_parts([text])[0] for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def encode_parts(self, parts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The embedding of the text that the parts make up, and one for each part, from a single pass."""
        part_tokens = [self._tokenizer.encode(part, add_special_tokens=False).ids for part in parts]
        tokens = list(chain.from_iterable(part_tokens))
        total = np.zeros(DIMENSIONS)
        token_vectors = []
        for start in range(0, max(len(tokens), 1), _WINDOW):
            vectors = self._run(tokens[start : start + _WINDOW])
            total += vectors.sum(axis=0)
            token_vectors.append(vectors[1:-1])
        ends = np.cumsum([len(ids) for ids in part_tokens])
        part_totals = [part.sum(axis=0) for part in np.split(np.vstack(token_vectors), ends[:-1])]
        return _unit_length(total), _unit_length(np.array(part_totals))

    def _run(self, tokens: list[int]) -> np.ndarray:
        # Never batched: the int8 model scales by the whole batch, so neighbours would change the result.
        ids = np.array([[_START, *tokens, _END]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0]


def _unit_length(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)


@cache
def load_encoder() -> Encoder:
    return Encoder()
