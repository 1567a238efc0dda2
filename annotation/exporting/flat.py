"""Rows as the cells of a table, for CSV, Excel and Parquet."""

from collections.abc import Iterator
from datetime import datetime
from operator import itemgetter
from typing import Any

from annotation.errors import Conflict
from annotation.exporting.rows import Row
from annotation.exporting.table import Table

# `post_number` is first so that a reader that trips over a CSV file's byte order mark still finds `id`.
POST_COLUMNS: dict[str, type] = {
    "post_number": int,
    "id": str,
    "text": str,
    "label": str,
    "status": str,
    "platform": str,
    "language": str,
    "date": datetime,
    "duplicate_of": int,
    "imported_label": str,
    "erased": bool,
    "erased_key": str,
}
REVIEW_COLUMNS: dict[str, type] = dict.fromkeys(
    ("review_label", "reviewer", "review_reason", "reviewer_discipline"), str
)
MODEL_COLUMNS: dict[str, type] = {"model_label": str, "model_score": float, "model_patterns": str}

post_cells = itemgetter(*POST_COLUMNS)


class FlatTable:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.rater_positions = {name: position for position, name in enumerate(table.raters())}
        self.columns: dict[str, type] = {
            **POST_COLUMNS,
            **{f"label:{name}": str for name in self.rater_positions},
            **REVIEW_COLUMNS,
            **{f"note:{name}": str for name in self.rater_positions},
            **{f"discipline:{name}": str for name in self.rater_positions},
            **(MODEL_COLUMNS if table.selection.explanations else {}),
            **{f"feature:{name}": float for name in table.feature_names},
        }

    def chunks(self) -> Iterator[list[list[Any]]]:
        for rows in self.table.chunks():
            yield [self.cells(row) for row in rows]

    def cells(self, row: Row) -> list[Any]:
        labels = [None] * len(self.rater_positions)
        notes, disciplines = labels.copy(), labels.copy()
        for entry in row["labels"]:
            position = self.rater_positions.get(entry["rater"])
            if position is None:
                raise Conflict("The study's raters changed during the export. Export again.")
            labels[position] = entry["label"]
            notes[position] = entry["note"] or None
            disciplines[position] = entry["discipline"]
        cells = [*post_cells(row), *labels, *review_cells(row["review"]), *notes, *disciplines]
        if "explanation" in row:
            cells += model_cells(row["explanation"])
        if "features" in row:
            cells += row["features"].values() if row["features"] else [None] * len(self.table.feature_names)
        return cells


def review_cells(review: Row | None) -> tuple[Any, ...]:
    if review is None:
        return None, None, None, None
    return review["label"], review["reviewer"], review["reason"] or None, review["discipline"]


def model_cells(explanation: Row | None) -> tuple[Any, Any, Any]:
    if explanation is None:
        return None, None, None
    votes = [f"{pattern['sentence']} ({pattern['contribution']:+.3g})" for pattern in explanation["patterns"]]
    return explanation["label"], explanation["score"], "\n".join(votes) or explanation["reason"] or None
