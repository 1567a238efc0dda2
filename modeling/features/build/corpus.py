"""The public data sets, as plain text."""

import zlib
from pathlib import Path

import pandas as pd

from modeling.features.text import plain_text


class Corpus:
    """Reads each file once."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._tables: dict[tuple[str, int | None], pd.DataFrame] = {}

    def table(self, name: str, most_rows: int | None = None, language: str = "en") -> pd.DataFrame:
        """The file's rows, shuffled, with the added columns `file`, `plain` and `held_out`."""
        if (name, most_rows) not in self._tables:
            rows = pd.read_csv(self._data / f"{name}.csv", dtype=str, keep_default_na=False)
            shuffled = rows.sample(frac=1, random_state=0).iloc[:most_rows]
            self._tables[name, most_rows] = prepared(shuffled.assign(file=name), language)
        return self._tables[name, most_rows]


def prepared(rows: pd.DataFrame, language: str = "en") -> pd.DataFrame:
    texts = [plain_text(text, language).text for text in rows["text"]]
    # Decided by the text, so a post that occurs twice is never both fitted and measured.
    held_out = [zlib.crc32(text.lower().encode()) % 10 == 0 for text in texts]
    rows = rows.assign(plain=texts, held_out=held_out)
    return rows[rows["plain"] != ""].drop_duplicates("plain").reset_index(drop=True)
