"""Streaming a file's records, without touching the database."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

from annotation.codebook.book import Codebook
from annotation.codebook.definition import Definition
from annotation.errors import Refused
from annotation.importing.cells import shortened
from annotation.importing.columns import Columns
from annotation.importing.formats.json_values import json_values
from annotation.importing.formats.table import Row, Table
from annotation.importing.formats.text import undecodable
from annotation.importing.formats.unpacking import (
    REFERRED_TWEETS,
    X_ARCHIVE_LONG_POSTS,
    Unpacker,
    refusing_damage,
)
from annotation.importing.layouts import x
from annotation.importing.layouts.shapes import Source
from annotation.importing.limits import MAX_COLUMNS, MAX_ROWS
from annotation.importing.meanings import Answering, Meanings
from annotation.importing.options import MEANINGS, Options
from annotation.importing.own_rows import OwnRowReader
from annotation.importing.records import Notes, Record
from annotation.importing.rows import RowReader
from annotation.importing.tables import PlainRows, tables_in, text_and_opening

__all__ = ["Options", "read_records"]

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
        self.source = Source(notes)
        self.sheets: list[str] = []
        self.columns: Columns | None = None
        self.count = 0
        self.described: list[str] = []
        # From then on only the labels are read, so that every value can be asked about at once.
        self.skimming = False

    def records(self, file: IO[bytes], name: str) -> Iterator[Record]:
        """In file order, with repeats and empty texts. Raises Refused, possibly after some records."""
        unpacker = Unpacker(file.seek(0, os.SEEK_END), self.notes)
        for member, member_name in unpacker.files(file, name):
            self.source.member = member_name * unpacker.is_archive
            try:
                with refusing_damage("It"):
                    yield from self.records_of_file(member)
            except Refused as refusal:
                raise Refused(f"{member_name} cannot be read. {refusal}") from None
        if not (self.count or self.options.every_row):
            raise Refused(
                f"{name} is empty or holds no posts. {self.columns.problem() if self.columns else ''}".strip()
            )
        if unclear := self.unclear():
            raise Refused(unclear)
        if questions := self.answering.new_questions():
            raise NewQuestions(questions)
        meant = [
            f'"{shortened(value)}" is {MEANINGS[str(meaning)].lower()} ({self.meanings.values.rows[value]:,})'
            for value, meaning in self.meanings.found.items()
        ]
        self.notes.columns += [f"Labels: {', '.join(meant)}."] * bool(meant)

    def unclear(self) -> str:
        return f"{self.meanings.unclear()} {self.answering.unclear()}".strip()

    def records_of_file(self, file: IO[bytes]) -> Iterator[Record]:
        try:
            if X_ARCHIVE_LONG_POSTS.search(self.source.member) or REFERRED_TWEETS.search(self.source.member):
                for _, value in json_values(*text_and_opening(file, Options(encoding="utf_8"), self.notes)):
                    x.remember(value, self.source)
                return
            for table in tables_in(file, self.options, self.notes, self.sheets):
                yield from self.records_of_table(table)
        except UnicodeDecodeError as error:
            raise undecodable(error) from None

    def records_of_table(self, table: Table) -> Iterator[Record]:
        plain = PlainRows(table, self.source, self.options)
        rows = iter(plain)
        head: list[tuple[str, Row]] = []
        try:
            head.extend(first_rows(rows))
        except Refused:
            # A wrong header says more than the uneven rows that follow from it.
            if table.columns:
                self.accept(
                    self.reader_for(plain, [row for _, row in head] or [dict.fromkeys(table.columns)]).columns
                )
            raise
        of_table = "".join(f" of {name}" for name in (table.sheet, self.source.member) if name)
        if not head:
            self.notes.add("Tables without any row were left out", of_table.removeprefix(" of "))
            return
        sample = [row for _, row in head]
        reader = self.reader_for(plain, sample)
        if self.source.member and not ("text" in reader.roles or reader.has_labels):
            self.notes.add("Files without a text column were left out", self.source.member)
            return
        self.accept(reader.columns)
        known, may_grow = set(reader.columns.names), bool(plain.layout.rows or not table.columns)
        for place, row in chain(head, rows):
            if may_grow and not row.keys() <= known:
                known.update(row)
                reader = self.reader_for(plain, sample := [*sample[: SAMPLE_ROWS + MAX_COLUMNS], row])
                self.accept(reader.columns, again=True)
            self.count += 1
            if self.count % SAMPLE_ROWS == 0:
                self.check_progress()
                if self.skimming and not reader.has_labels:
                    return
            try:
                if not self.skimming:
                    yield reader.record(row, place + of_table)
                elif reader.has_labels:
                    reader.add_labels(Record(text="unread", place=place + of_table), row)
            except Refused as refusal:
                raise Refused(f"In {place}{f' of {table.sheet}' * bool(table.sheet)}: {refusal}") from None

    def check_progress(self) -> None:
        if self.count > MAX_ROWS:
            raise Refused(f"It has more than {MAX_ROWS:,} rows. Split it.")
        self.skimming = (
            self.skimming
            or self.most_records < self.count
            or bool(self.unclear() or self.answering.new_questions())
        )

    def reader_for(self, plain: PlainRows, sample: list[Row]) -> RowReader:
        names = list(dict.fromkeys(chain(*sample)))
        if len(names) > MAX_COLUMNS:
            raise Refused(f"It has more than {MAX_COLUMNS:,} columns.")
        columns = Columns(names, sample, plain.layout, self.options, self.codebook)
        if not (self.columns and "text" in self.columns.roles) or columns.problem():
            self.columns = columns
        reader = OwnRowReader if plain.layout is plain.own else RowReader
        return reader(columns, self.meanings, self.answering, self.notes)

    def accept(self, columns: Columns, again: bool = False) -> None:
        if problem := columns.problem():
            raise Refused(problem)
        for note in columns.notes:
            self.notes.add(note)
        if again:
            self.notes.columns = [line for line in self.notes.columns if line not in self.described]
        self.described = [line for line in columns.describe() if line not in self.notes.columns]
        self.notes.columns += self.described


def first_rows(rows: Iterator[tuple[str, Row]]) -> Iterator[tuple[str, Row]]:
    characters = 0
    for count, (place, row) in enumerate(rows, start=1):
        yield place, row
        characters += sum(len(cell) for cell in row.values() if isinstance(cell, str))
        if count == SAMPLE_ROWS or characters > SAMPLE_CHARACTERS:
            return
