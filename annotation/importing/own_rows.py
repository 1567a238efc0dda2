"""Reading Xenoweb's own exports, which come back exactly as they were stored."""

import re
from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotation.errors import Refused
from annotation.exporting.formulas import restore
from annotation.importing import cells
from annotation.importing.formats.table import Row
from annotation.importing.formats.tweets import objects_in
from annotation.importing.limits import MAX_TEXT_LENGTH
from annotation.importing.meanings import UNSURE
from annotation.importing.options import NONE
from annotation.importing.records import Opinion, Record
from annotation.importing.rows import RowReader
from annotation.models import Status

OWN_COLUMNS = {"post_number", "text", "status", "imported_label"}
TEXT_KEY = re.compile("text:[0-9a-f]{32}")


class OwnRowReader(RowReader):
    def check_unused_column(self, name: str) -> None:
        if name not in ("imported_label", "review_label", "model_label") and not set(name) & set(".:"):
            super().check_unused_column(name)

    def record(self, row: Row, place: str) -> Record:
        if self.table.is_csv:
            row = {name: restore(cell) for name, cell in row.items()}
        record = super().record(row, place)
        record.exported = True
        if cells.as_text(row.get("erased")).lower() in ("true", "1") and not record.text:
            if record.source_id is None and TEXT_KEY.fullmatch(cells.as_text(row.get("erased_key"))):
                record.erased_key = row["erased_key"]
            record.erased = bool(record.source_id or record.erased_key)
        record.number = whole_number(row.get("post_number"))
        record.copy_of = whole_number(row.get("duplicate_of"))
        return record

    def text(self, row: Row) -> str:
        return cells.stored_text(self.cell(row, "text"))

    def source_id(self, row: Row, place: str) -> str | None:
        if self.columns.get("id") != "id":
            return super().source_id(row, place)
        # The second copy in a CSV file is there because a spreadsheet rounds the first.
        if copy := cells.as_text(row.get("id_as_text")):
            return cells.id_text(copy.removeprefix("id:"))
        if isinstance(row.get("id"), str) and not self.table.is_csv:
            return cells.id_text(row["id"]) or None
        return super().source_id(row, place)

    def add_labels(self, record: Record, row: Row) -> None:
        if self.options.label_column == NONE:
            return
        record.labels = tuple(filter(None, map(self.opinion, self.entries(row))))
        record.decision = self.decision(row)
        label = self.meanings.of(row.get("imported_label"))
        if not (record.labels or record.decision or row.get("status") == Status.DUPLICATE):
            # Nothing here explains the final label, so someone may have typed it in.
            label = self.meanings.of(self.cell(row, "label")) or label
        record.label = "" if label == UNSURE else label
        if record.decision and not record.decision.at and row.get("status") == Status.DISPUTED:
            # A table has no times, and only a label that came after the decision reopens it.
            now = timezone.now()
            record.labels = tuple(label._replace(at=now) for label in record.labels)
            record.decision = record.decision._replace(at=now - timedelta(seconds=1))

    def opinion(self, entry: Row) -> Opinion | None:
        opinion = super().opinion(entry)
        if not (opinion and isinstance(entry.get("marks"), list)):
            return opinion
        return opinion._replace(marks=tuple((mark[0], mark[1]) for mark in entry["marks"] if is_span(mark)))

    def rater_name(self, name: str) -> str:
        return name

    def decision(self, row: Row) -> Opinion | None:
        in_columns = {
            "label": row.get("review_label"),
            "reviewer": row.get("reviewer"),
            "reason": row.get("review_reason"),
            "discipline": row.get("reviewer_discipline"),
        }
        review = (objects_in(row.get("review")) or [in_columns])[0]
        decision = self.opinion(
            review | {"rater": review.get("reviewer") or "Reviewer", "note": review.get("reason")}
        )
        if decision and decision.value == UNSURE:
            raise Refused("a review decision cannot be unsure.")
        return decision


def is_span(mark: Any) -> bool:
    is_pair = isinstance(mark, list) and [type(position) for position in mark] == [int, int]
    return is_pair and 0 <= mark[0] <= mark[1] <= MAX_TEXT_LENGTH


def whole_number(cell: Any) -> int | None:
    text = cells.as_text(cell).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 19 else None
