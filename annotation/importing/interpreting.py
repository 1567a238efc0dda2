"""What a row says: its post, its details and its labels."""

import re
from functools import cached_property
from typing import Any

from annotation.errors import Refused
from annotation.importing import cells
from annotation.importing.columns import Columns
from annotation.importing.dates import Dates
from annotation.importing.formats.table import Row
from annotation.importing.limits import MAX_FIELD_LENGTH, MAX_RATER_LENGTH
from annotation.importing.meanings import UNSURE, Answering, Meanings
from annotation.importing.records import Notes, Opinion, Record

# Answers belong to a label or a decision, so those without a rater come as this reviewer's.
NO_RATER = "Imported file"
DETAILS = {"date", "language", "platform", "parent", "alias"}
# By their names in an export, the roles of the columns that hold them.
LABEL_PARTS = {
    "label": "label",
    "discipline": "group",
    "note": "note",
    "seconds": "seconds",
    "model_visible": "assisted",
}
TOO_LONG = f"{{}} cell[ was|s were] too long for a field (over {MAX_FIELD_LENGTH:,} characters)"


class Interpreter:
    def __init__(self, columns: Columns, meanings: Meanings, answering: Answering, notes: Notes) -> None:
        self.columns, self.roles, self.options = columns, columns.roles, columns.options
        self.meanings, self.answering, self.notes = meanings, answering, notes
        self.dates = Dates(self.options.date_order, columns.values(self.roles.get("date")))
        self.has_details = bool(columns.layout.platform or self.roles.keys() & DETAILS)
        self.ids_padded = cells.padded_with_zeros(columns.values(self.roles.get("id")))

    @cached_property
    def has_labels(self) -> bool:
        return bool("label" in self.roles or self.columns.raters or self.columns.questions)

    def cell(self, row: Row, role: str) -> Any:
        return row.get(self.roles[role]) if role in self.roles else None

    def record(self, row: Row, place: str) -> Record:
        record = self.post(row, place)
        if self.options.every_row:
            record.fields = {cells.as_text(name): cells.as_text(row.get(name)) for name in self.columns.names}
            return record
        if self.has_details:
            self.add_details(record, row)
        if self.columns.fields:
            record.fields = self.fields(row, place)
        if self.has_labels:
            self.add_labels(record, row)
        return record

    def add_details(self, record: Record, row: Row) -> None:
        record.posted_at = self.dates.of(self.cell(row, "date"))
        language = self.short_text(self.cell(row, "language"), "language", 20)
        platform = self.columns.layout.platform or self.short_text(self.cell(row, "platform"), "platform", 30)
        record.language = "" if language in cells.NO_VALUE else language.lower().split("|")[0]
        record.platform = "" if platform in cells.NO_VALUE else platform.lower()
        record.parent_id = cells.clean_id(self.cell(row, "parent")) or ""
        record.alias = cells.as_text(self.cell(row, "alias"))

    def fields(self, row: Row, place: str) -> dict[str, str]:
        fields = {}
        for column, name in self.columns.fields.items():
            if len(value := cells.as_text(row.get(column)).strip()) > MAX_FIELD_LENGTH:
                self.notes.add(TOO_LONG, place)
            elif value:
                fields[name] = value
        return fields

    def post(self, row: Row, place: str) -> Record:
        written = self.cell(row, "text")
        if "short text" in self.roles and cells.as_text(written) in cells.NO_VALUE:
            written = self.cell(row, "short text")
        if type(written) is str and written in cells.ERROR_CELLS:
            # A spreadsheet takes a post that starts with - or = for a formula, and saves the error.
            self.notes.add(cells.ERROR_NOTE, place)
            written = ""
        record = Record(text=cells.clean_text(written), source_id=self.source_id(row, place), place=place)
        if type(written) is str and (written.strip() != record.text or written[:1] == "'"):
            record.as_written = cells.as_text(written)
            if record.as_written != written:
                self.notes.add("{} post[|s] had a damaged character, which was left out", place)
        context = cells.clean_text(self.cell(row, "context")) if "context" in self.roles else ""
        if context not in cells.NO_VALUE:
            record.context = context
            if context.startswith("'"):
                record.as_written = record.as_written or record.text
        record.labels_only = "text" not in self.roles
        return record

    def source_id(self, row: Row, place: str) -> str | None:
        source_id = cells.clean_id(self.cell(row, "id"))
        if source_id is None or (self.ids_padded and cells.is_long_number(source_id)):
            self.notes.add("The ids were rounded by a spreadsheet and are not used", place)
            return None
        return source_id or None

    def short_text(self, cell: Any, what: str, limit: int) -> str:
        text = cells.as_text(cell).strip()
        if len(text) > limit:
            raise Refused(f'the {what} "{cells.shortened(text)}" has more than {limit} characters.')
        return text

    def add_labels(self, record: Record, row: Row) -> None:
        entry = {part: row.get(self.roles[role]) for part, role in LABEL_PARTS.items() if role in self.roles}
        entry["answers"] = {question: row.get(column) for column, question in self.columns.questions.items()}
        own = self.opinion(self.rater_in(row) or NO_RATER, entry, record.place)
        for column, rater in self.columns.raters.items():
            entry = {part: row.get(f"{part}:{rater}") for part in ("note", "discipline")}
            if label := self.opinion(rater, entry | {"label": row.get(column)}, record.place):
                record.labels += (label,)
        if "verdict" in self.roles:
            verdict = self.opinion(self.roles["verdict"], {"label": self.cell(row, "verdict")}, record.place)
            record.decision = verdict if verdict and verdict.value != UNSURE else None
        if own is None:
            return
        if own.rater != NO_RATER and not (record.text or record.source_id):
            raise Refused(
                "there is a rater's label, but no post. If cells are merged or left empty to mean "
                '"as above", repeat the post in each row.'
            )
        if self.cell(row, "final") is True and own.value != UNSURE:
            record.decision = own
        elif own.rater != NO_RATER:
            record.labels += (own,)
        elif own.value == UNSURE:
            self.notes.add('Posts marked "unsure" without a rater were left unlabelled', record.place)
        else:
            # Beside raters' columns, it is what their labels were settled to.
            record.label = "" if record.labels else own.value
            record.decision = own if record.labels or own.answers else record.decision

    def rater_in(self, row: Row) -> str:
        name = self.short_text(self.cell(row, "rater"), "rater", MAX_RATER_LENGTH)
        return f"Rater {name}" if name.isdecimal() and len(name) < 100 else name

    def opinion(self, rater: str, entry: Row, place: str, value: str = "") -> Opinion | None:
        value = value or self.meanings.of(entry.get("label"), place)
        answers = self.answering.of(entry["answers"], place) if isinstance(entry.get("answers"), dict) else {}
        if not value:
            if answers:
                self.notes.add("{} row[|s] had answers but no label, so the answers were left out", place)
            return None
        seconds = cells.as_text(entry.get("seconds"))
        return Opinion(
            rater=rater,
            value=value,
            discipline=cells.as_text(entry.get("discipline")).strip(),
            note=cells.stored_text(entry.get("note")),
            at=self.dates.of(entry["date"]) if "date" in entry else None,
            seconds=float(seconds) if re.fullmatch(r"\d{1,9}(\.\d+)?", seconds) else None,
            model_visible=entry.get("model_visible") is True,
            answers=answers,
        )
