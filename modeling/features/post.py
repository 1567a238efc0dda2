"""One post's features, and how they are stored."""

import zlib
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np
import orjson

from modeling.features.names import NAMES, STANCE

# One byte of this, then a byte for each of the embedding's values, then the rest as compressed JSON.
FORMAT_VERSION = 2
DIMENSIONS = 384
_VALUES = (*NAMES, STANCE)


@dataclass(frozen=True, eq=False)
class PostFeatures:
    """Everything about one post that does not depend on labels."""

    cleaned: str  # the lemmas without small words or numbers, joined by spaces
    lemmas: tuple[str, ...]  # every word, in lower case, and words.PAUSES between clauses
    spans: tuple[tuple[int, int], ...]  # where each lemma stands in the original text
    values: dict[str, float]  # names.NAMES and the stance; names.TAG_COUNTS only from the paper's reader
    embedding: np.ndarray  # unit length, float32
    unusable: str  # empty, or a code from readers.py that says why no model should judge the post
    reader: str
    language: str  # its ISO 639 code

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PostFeatures) and self.to_bytes() == other.to_bytes()

    @property
    def stance(self) -> float:
        return self.values[STANCE]

    def to_bytes(self) -> bytes:
        values = [self.values.get(name) for name in _VALUES]
        # The steps between the spans' ends are small numbers, which compress well.
        steps = [after - before for before, after in pairwise(chain([0], *self.spans))]
        fields = [
            self.cleaned,
            " ".join(self.lemmas),
            steps,
            values,
            self.unusable,
            self.reader,
            self.language,
        ]
        return (
            bytes([FORMAT_VERSION]) + _rounded(self.embedding).tobytes() + zlib.compress(orjson.dumps(fields))
        )

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> PostFeatures:
        data = bytes(data)
        if data[0] != FORMAT_VERSION:
            raise ValueError(
                f"These features are stored in format {data[0]}; only {FORMAT_VERSION} is known."
            )
        fields = orjson.loads(zlib.decompress(data[1 + DIMENSIONS :]))
        cleaned, lemmas, steps, values, unusable, reader, language = fields
        ends = list(accumulate(steps))
        return cls(
            cleaned=cleaned,
            lemmas=tuple(lemmas.split()),
            spans=tuple(zip(ends[::2], ends[1::2], strict=True)),
            values={name: value for name, value in zip(_VALUES, values, strict=True) if value is not None},
            embedding=_unit(np.frombuffer(data, np.int8, DIMENSIONS, offset=1)),
            unusable=unusable,
            reader=reader,
            language=language,
        )


def storable(embedding: np.ndarray) -> np.ndarray:
    """At unit length, and rounded as it is when stored, so that a stored post scores like a fresh one."""
    return _unit(_rounded(embedding))


def _rounded(embedding: np.ndarray) -> np.ndarray:
    return np.rint(embedding * (127 / np.abs(embedding).max())).astype(np.int8)


def _unit(rounded: np.ndarray) -> np.ndarray:
    vector = rounded.astype(np.float32)
    return vector / np.sqrt(vector @ vector)
