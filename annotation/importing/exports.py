"""Reading Xenoweb's own exports, which come back exactly as they were stored."""

import re
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.utils import timezone

from annotation.errors import Refused
from annotation.importing import cells
from annotation.importing.formats.table import Row
from annotation.importing.interpreting import Interpreter
from annotation.importing.layouts.shapes import objects_in
from annotation.importing.layouts.tools import WHOLE
from annotation.importing.limits import MAX_RATER_LENGTH, MAX_TEXT_LENGTH
from annotation.importing.meanings import UNSURE
from annotation.importing.options import NONE
from annotation.importing.records import Opinion, Record
from annotation.models import NO_OPINION, Status

TEXT_KEY = re.compile("text:[0-9a-f]{32}")


class ExportInterpreter(Interpreter):
    @cached_property
    def has_labels(self) -> bool:
        return self.options.label_column != NONE

    def post(self, row: Row, place: str) -> Record:
        own, exact_id = row[WHOLE]
        exact_id = exact_id and self.roles.get("id") == "id"
        record = Record(
            text=cells.stored_text(self.cell(row, "text")),
            context=cells.stored_text(self.cell(row, "context")),
            source_id=(cells.id_text(own["id"]) or None) if exact_id else self.source_id(row, place),
            place=place,
            exported=True,
            number=whole_number(own.get("post_number")),
            copy_of=whole_number(own.get("duplicate_of")),
        )
        if cells.as_text(own.get("erased")).lower() in ("true", "1") and not record.text:
            if record.source_id is None and TEXT_KEY.fullmatch(cells.as_text(own.get("erased_key"))):
                record.erased_key = own["erased_key"]
            record.erased = bool(record.source_id or record.erased_key)
        return record

    def add_labels(self, record: Record, row: Row) -> None:
        own, place = row[WHOLE][0], record.place
        record.labels = self.opinions(own.get("labels"), place)
        record.earlier_labels = self.opinions(own.get("earlier_labels"), place)
        reviews = [
            one | {"rater": one.get("reviewer") or "Reviewer", "note": one.get("reason")}
            for one in objects_in(own.get("review"))
        ]
        record.decision = next(iter(self.opinions(reviews, place)), None)
        if record.decision and record.decision.value in (UNSURE, *NO_OPINION):
            raise Refused("a review decision cannot be unsure.")
        label = self.meanings.of(own.get("imported_label"), place)
        if not (record.labels or record.decision or own.get("status") == Status.DUPLICATE):
            # Nothing here explains the final label, so someone may have typed it in.
            label = self.meanings.of(self.cell(row, "label"), place) or label
        record.label = "" if label == UNSURE else label
        if record.decision and not record.decision.at and own.get("status") == Status.DISPUTED:
            # The tables of release 0.1.0 have no times, and only a later label reopens a decision.
            now = timezone.now()
            record.labels = tuple(label._replace(at=now) for label in record.labels)
            record.decision = record.decision._replace(at=now - timedelta(seconds=1))

    def opinions(self, entries: Any, place: str) -> tuple[Opinion, ...]:
        found = []
        for entry in objects_in(entries):
            rater = self.short_text(entry.get("rater"), "rater", MAX_RATER_LENGTH) or "Rater"
            no_opinion = entry["label"] if entry.get("label") in NO_OPINION else ""
            if opinion := self.opinion(rater, entry, place, no_opinion):
                if marks := entry.get("marks"):
                    opinion = opinion._replace(marks=spans_in(marks))
                found.append(opinion)
        return tuple(found)


def spans_in(marks: Any) -> tuple[tuple[int, int], ...]:
    pairs = (mark for mark in marks if isinstance(mark, list)) if isinstance(marks, list) else ()
    whole = (pair for pair in pairs if list(map(type, pair)) == [int, int])
    return tuple((start, end) for start, end in whole if 0 <= start <= end <= MAX_TEXT_LENGTH)


def whole_number(cell: Any) -> int | None:
    text = cells.as_text(cell).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 19 else None
