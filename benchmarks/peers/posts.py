"""The files that every tool is given."""

import csv
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers.tool import LABELS, csv_rows


@dataclass
class Posts:
    source: Path
    folder: Path
    small: int
    large: int

    def file(self, count: int, labelled: bool = False) -> Path:
        """The first posts of the source. The labels only alternate: they are there to be exported."""
        path = self.folder / f"{'labelled' if labelled else 'posts'}-{count}.csv"
        if path.exists():
            return path
        # Some tools export an `id` of their own, which would hide ours.
        columns = ["tweet_id", "text", "label"] if labelled else ["tweet_id", "text"]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            for number, row in enumerate(csv_rows(self.source.read_bytes())[:count]):
                writer.writerow({"tweet_id": row["id"], "text": row["text"], "label": LABELS[number % 2]})
        return path
