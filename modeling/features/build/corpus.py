"""The public data sets, as plain text with the encoder's reading of it."""

import hashlib
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.features.encoder import Reading, load_encoder
from modeling.features.resources import ENCODER_REVISION
from modeling.features.text import plain_text

_BLOCK = 500


class Corpus:
    """Reads each file once. Readings are kept in `cache`, so a second build takes minutes less."""

    def __init__(self, data: Path, cache: Path) -> None:
        self._data = data
        self._cache = cache
        self._tables: dict[tuple[str, int | None], pd.DataFrame] = {}
        cache.mkdir(parents=True, exist_ok=True)

    def table(self, name: str, most_rows: int | None = None) -> pd.DataFrame:
        """The file's rows, shuffled, with the added columns `plain`, `reading` and `held_out`."""
        if (name, most_rows) not in self._tables:
            rows = pd.read_csv(self._data / f"{name}.csv", dtype=str, keep_default_na=False)
            self._tables[name, most_rows] = self.prepare(rows.sample(frac=1, random_state=0).iloc[:most_rows])
        return self._tables[name, most_rows]

    def prepare(self, rows: pd.DataFrame) -> pd.DataFrame:
        texts = [plain_text(text).text for text in rows["text"]]
        blocks = [self._read(texts[start : start + _BLOCK]) for start in range(0, len(texts), _BLOCK)]
        # Decided by the text, so a post that occurs twice is never both fitted and measured.
        held_out = [zlib.crc32(text.lower().encode()) % 5 == 0 for text in texts]
        readings = pd.Series(list(chain.from_iterable(blocks)), index=rows.index)
        rows = rows.assign(plain=texts, reading=readings, held_out=held_out)
        return rows[rows["plain"] != ""].drop_duplicates("plain").reset_index(drop=True)

    def _read(self, texts: list[str]) -> Iterator[Reading]:
        key = hashlib.sha256("\0".join([ENCODER_REVISION, *texts]).encode()).hexdigest()
        path = self._cache / f"{key[:24]}.npz"
        if not path.exists():
            tokens, vectors, embeddings = zip(*map(load_encoder().read, texts), strict=True)
            ends = np.cumsum([len(row) for row in tokens])[:-1]
            # Half precision halves the gigabytes.
            np.savez(path, ends, np.concatenate(tokens), np.vstack(vectors, dtype=np.float16), embeddings)
        with np.load(path) as stored:
            ends, tokens, vectors, embeddings = stored.values()
        return map(Reading, np.split(tokens, ends), np.split(vectors, ends), embeddings)


def embeddings_of(rows: pd.DataFrame) -> np.ndarray:
    return np.array([reading.embedding for reading in rows["reading"]])
