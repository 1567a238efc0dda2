"""Streaming a file's records, without touching the database."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from annotation.codebook.book import Codebook
from annotation.codebook.definition import Definition
from annotation.errors import Refused
from annotation.importing.columns import Columns
from annotation.importing.exports import ExportInterpreter
from annotation.importing.formats import unpacking
from annotation.importing.formats.detection import tables_in
from annotation.importing.formats.json_values import json_values
from annotation.importing.formats.table import Row, Table
from annotation.importing.formats.text import open_text, undecodable
from annotation.importing.interpreting import Interpreter
from annotation.importing.layouts import x
from annotation.importing.layouts.known import NO_LAYOUT, XENOWEB, layout_of, layout_of_table
from annotation.importing.layouts.shapes import Source, flattened, nested
from annotation.importing.limits import MAX_COLUMNS, MAX_ROWS
from annotation.importing.meanings import Answering, Meanings
from annotation.importing.options import COLUMN_ROLES, Options
from annotation.importing.records import Notes, Record

SAMPLE_ROWS = 1000
SAMPLE_CHARACTERS = 10_000_000


class NewQuestions(Refused):
    """The file can be read once the codebook has these."""

    def __init__(self, questions: list[Definition]) -> None:
        super().__init__("The file answers questions that the codebook does not have.")
        self.questions = questions


def read_records(
    path: Path | str, name: str, options: Options | None = None, notes: Notes | None = None
) -> Iterator[Record]:
    with Path(path).open("rb") as file:
        yield from Reading(options or Options(), notes or Notes(), Codebook()).records(file, name)


class Reading:
    """One pass over a file. What it has found stays here, for the preview."""

    def __init__(
        self, options: Options, notes: Notes, codebook: Codebook, most_records: int = MAX_ROWS
    ) -> None:
        self.options, self.notes, self.codebook, self.most_records = options, notes, codebook, most_records
        self.meanings, self.answering = Meanings(options.meanings), Answering(codebook, options.answers)
        self.source, self.layout = Source(notes), NO_LAYOUT
        self.sheets: list[str] = []
        self.columns: Columns | None = None
        self.count = 0
        # From then on only the labels are read, so that every value can be asked about at once.
        self.skimming = False

    def records(self, file: IO[bytes], name: str) -> Iterator[Record]:
        """In file order, with repeats and empty texts. Raises Refused, possibly after some records."""
        unpacker = unpacking.Unpacker(file.seek(0, os.SEEK_END), self.notes)
        for member, member_name in unpacker.files(file, name):
            self.source.member = member_name if unpacker.is_archive else ""
            try:
                with unpacking.refusing_damage("It"):
                    yield from self.records_of_file(member)
            except Refused as refusal:
                raise Refused(f"{member_name} cannot be read. {refusal}") from None
        if not (self.count or self.options.every_row):
            problem = self.columns.problem() if self.columns else ""
            raise Refused(f"{name} is empty or holds no posts. {problem}".strip())
        if unclear := self.unclear():
            raise Refused(unclear)
        if questions := self.answering.new_questions():
            raise NewQuestions(questions)
        if self.meanings.found:
            self.notes.columns.append(self.meanings.describe())

    def unclear(self) -> str:
        return f"{self.meanings.unclear()} {self.answering.unclear()}".strip()

    def records_of_file(self, file: IO[bytes]) -> Iterator[Record]:
        try:
            if unpacking.BESIDE_POSTS.search(self.source.member):
                for _, value in json_values(*open_text(file, Options(encoding="utf_8"), self.notes)):
                    x.remember(value, self.source)
                return
            for table in tables_in(file, self.options, self.notes, self.sheets):
                yield from self.records_of_table(table)
        except UnicodeDecodeError as error:
            raise undecodable(error) from None

    def records_of_table(self, table: Table) -> Iterator[Record]:
        rows = self.plain_rows(table)
        head: list[tuple[str, Row]] = []
        try:
            head.extend(first_rows(rows))
        except Refused:
            # A wrong header says more than the uneven rows that follow from it.
            if table.columns:
                self.interpreter_for(
                    [row for _, row in head] or [dict.fromkeys(table.columns)]
                ).columns.check()
            raise
        of_table = "".join(f" of {name}" for name in (table.sheet, self.source.member) if name)
        if not head:
            self.notes.add("Tables without any row were left out", of_table.removeprefix(" of "))
            return
        sample = [row for _, row in head]
        reader = self.interpreter_for(sample)
        if self.source.member and not ("text" in reader.roles or reader.has_labels):
            self.notes.add("Files without a text column were left out", self.source.member)
            return
        self.accept(reader.columns)
        known, may_grow = set(reader.columns.names), bool(self.layout.rows or not table.columns)
        for place, row in chain(head, rows):
            if may_grow and not row.keys() <= known:
                known.update(row)
                reader = self.interpreter_for(sample := [*sample[: SAMPLE_ROWS + MAX_COLUMNS], row])
                self.accept(reader.columns)
            self.count += 1
            if self.count % SAMPLE_ROWS == 0:
                self.check_progress()
                if self.skimming and not reader.has_labels:
                    break
            try:
                if not self.skimming:
                    yield reader.record(row, place + of_table)
                elif reader.has_labels:
                    reader.add_labels(Record(text="unread", place=place + of_table), row)
            except Refused as refusal:
                raise Refused(f"In {place}{table.sheet and f' of {table.sheet}'}: {refusal}") from None
        self.notes.columns += [line for line in reader.columns.describe() if line not in self.notes.columns]

    def plain_rows(self, table: Table) -> Iterator[tuple[str, Row]]:
        """Flat, and put together by their layout. `self.layout` becomes that of the first."""
        self.source.is_csv, rows = table.is_csv, table.rows
        self.layout = layout_of_table(table.columns)
        if not self.layout.name and (lowered := layout_of_table(map(str.lower, table.columns))).name:
            self.layout = lowered
            rows = ((place, {name.lower(): cell for name, cell in row.items()}) for place, row in rows)
        if table.columns and not self.layout.rows:
            return rows
        return self.put_together(rows, is_flat=bool(table.columns))

    def put_together(self, rows: Iterator[tuple[str, Row]], is_flat: bool) -> Iterator[tuple[str, Row]]:
        # A column that the admin has chosen stays, even if the layout has no use for it.
        chosen = [name for name in map(self.options.column_for, COLUMN_ROLES) if name]
        for self.source.place, item in rows:
            layout = self.layout if is_flat else layout_of(item)
            whole = nested(item) if is_flat and layout.platform else item
            made = layout.rows(whole, self.source) if layout.rows else [item]
            # Predictions have one line for a row, however many raters it had.
            for row in islice(made, 1) if self.options.every_row and not layout.platform else made:
                if not self.layout.name:
                    self.layout = layout
                if chosen and row is not item:
                    row = {name: item[name] for name in chosen if name in item} | row
                yield self.source.place, row if is_flat and whole is item else flattened(row)

    def check_progress(self) -> None:
        if self.count > MAX_ROWS:
            raise Refused(f"It has more than {MAX_ROWS:,} rows. Split it.")
        if self.count > self.most_records or self.unclear() or self.answering.new_questions():
            self.skimming = True

    def interpreter_for(self, sample: list[Row]) -> Interpreter:
        columns = Columns(sample, self.layout, self.options, self.codebook)
        if not (self.columns and "text" in self.columns.roles) or columns.problem():
            self.columns = columns
        kind = ExportInterpreter if self.layout is XENOWEB else Interpreter
        return kind(columns, self.meanings, self.answering, self.notes)

    def accept(self, columns: Columns) -> None:
        columns.check()
        for note in columns.notes:
            self.notes.add(note)


def first_rows(rows: Iterator[tuple[str, Row]]) -> Iterator[tuple[str, Row]]:
    characters = 0
    for place, row in islice(rows, SAMPLE_ROWS):
        yield place, row
        characters += sum(len(cell) for cell in row.values() if isinstance(cell, str))
        if characters > SAMPLE_CHARACTERS:
            return
