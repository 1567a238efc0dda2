"""One post's features, and how they are stored."""

import struct
from dataclasses import dataclass

import numpy as np
import orjson

from modeling.features.names import NAMES

FORMAT_VERSION = 1
# The format version and the length of the JSON part. The embedding's bytes follow the JSON.
_HEADER = struct.Struct("<BI")


@dataclass(frozen=True, eq=False)
class PostFeatures:
    """Everything about one post that does not depend on labels."""

    cleaned: str  # the paper's cleaning: lemmas without stop words or numbers, joined by spaces
    lemmas: tuple[str, ...]  # every word, in lower case
    spans: tuple[tuple[int, int], ...]  # where each lemma stands in the original text
    values: dict[str, float]  # the 27 features of names.NAMES
    embedding: np.ndarray  # unit length, float32
    unusable: str  # empty, or a sentence that says why no model should judge the post

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PostFeatures) and self.to_bytes() == other.to_bytes()

    def to_bytes(self) -> bytes:
        values = [float(self.values[name]) for name in NAMES]
        fields = orjson.dumps([self.cleaned, self.lemmas, self.spans, values, self.unusable])
        return _HEADER.pack(FORMAT_VERSION, len(fields)) + fields + self.embedding.astype("<f4").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "PostFeatures":
        version, length = _HEADER.unpack_from(data)
        if version != FORMAT_VERSION:
            raise ValueError(
                f"These features are stored in format {version}; only {FORMAT_VERSION} is known."
            )
        end = _HEADER.size + length
        cleaned, lemmas, spans, values, unusable = orjson.loads(data[_HEADER.size : end])
        return cls(
            cleaned=cleaned,
            lemmas=tuple(lemmas),
            spans=tuple(map(tuple, spans)),
            values=dict(zip(NAMES, values, strict=True)),
            embedding=np.frombuffer(data[end:], dtype="<f4"),
            unusable=unusable,
        )
