"""Streaming a file's records, without touching the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from annotation.errors import Refused
from annotation.importing.cells import as_text
from annotation.importing.columns import simplified
from annotation.importing.formats import tools, tweets
from annotation.importing.formats.delimited import read_delimited
from annotation.importing.formats.json_rows import read_json
from annotation.importing.formats.json_values import START
from annotation.importing.formats.long_posts import LongPosts
from annotation.importing.formats.sheets import read_parquet, read_workbook
from annotation.importing.formats.table import Row, Table
from annotation.importing.formats.text import open_text
from annotation.importing.formats.unpacking import X_ARCHIVE_LONG_POSTS, Unpacker, first_bytes, is_workbook
from annotation.importing.limits import MAX_COLUMNS, MAX_ROWS
from annotation.importing.options import Options
from annotation.importing.own_rows import OWN_COLUMNS, OwnRowReader
from annotation.importing.records import Notes, Record
from annotation.importing.rows import RowReader

__all__ = ["Options", "read_records"]

SAMPLE_ROWS = 1000
# By how the file starts.
NOT_TABLES = {
    ("```", "//"): "In line 1: a code fence or a comment comes before the data. Remove it.",
    ("{\\rtf",): "It is formatted text (RTF). Save it as plain text.",
    (
        "<!doctype",
        "<html",
        "<table",
        "<?xml",
    ): "It is a web page or XML. Download the data itself, or save it as CSV.",
    ("version https://git-lfs",): "It is only a pointer to a file in Git LFS. Download the file itself.",
}


class TableFile(NamedTuple):
    """A file that is already unpacked."""

    path: Path
    name: str
    long_posts: LongPosts


def read_records(
    path: Path | str, name: str, options: Options | None = None, notes: Notes | None = None
) -> Iterator[Record]:
    """In file order, with repeats and empty texts. Raises Refused, possibly after some records."""
    options, notes = options or Options(), notes or Notes()
    count = 0
    for file in table_files(Path(path), name, notes):
        try:
            with open_reader(file, options, notes) as reader:
                for record in records_of(reader, f" of {file.name}" if file.name not in name else ""):
                    count += 1
                    if count > MAX_ROWS:
                        raise Refused(f"It has more than {MAX_ROWS:,} rows. Split it.")
                    yield record
        except Refused as refusal:
            raise Refused(f"{file.name} cannot be read. {refusal}") from None
    if not (count or options.every_row):
        raise Refused(f"{name} holds no posts.")


def table_files(path: Path, name: str, notes: Notes) -> Iterator[TableFile]:
    long_posts = LongPosts()
    for unpacked, file_name in Unpacker(notes).files(path, name):
        if unpacked != path and X_ARCHIVE_LONG_POSTS.search(file_name):
            try:
                with open_text(unpacked, Options(encoding="utf_8"), notes) as file:
                    long_posts.read(file)
            except Refused as refusal:
                raise Refused(f"{file_name} cannot be read. {refusal}") from None
        else:
            yield TableFile(unpacked, file_name, long_posts)


def records_of(reader: RowReader, of_file: str = "") -> Iterator[Record]:
    table = reader.table
    if not table.columns:
        return
    reader.check_columns()
    known = set(table.columns)
    for place, row in table.rows:
        if not table.is_csv and not row.keys() <= known:
            add_columns(table, [row])
            known.update(row)
            reader.sample = [*reader.sample[:SAMPLE_ROWS], row]
            reader.adopt_columns()
            reader.check_columns()
        try:
            record = reader.record(row, place + of_file)
        except Refused as refusal:
            raise Refused(f"In {place}: {refusal}") from None
        yield record


@contextmanager
def open_reader(file: TableFile, options: Options, notes: Notes) -> Iterator[RowReader]:
    with open_table(file.path, options, notes) as table:
        head = list(islice(table.rows, SAMPLE_ROWS))
        columns = set(table.columns).union(*(row for _, row in head))
        table.rows = file.long_posts.completed(in_plain_terms(chain(head, table.rows), columns, file.name))
        head = list(islice(table.rows, SAMPLE_ROWS))
        sample = [row for _, row in head]
        # A program's columns may have been renamed.
        table.columns = [] if sample else table.columns
        add_columns(table, sample)
        table.rows = chain(head, table.rows)
        reader = OwnRowReader if OWN_COLUMNS.issubset(table.columns) else RowReader
        yield reader(table, sample, options, notes)


@contextmanager
def open_table(path: Path, options: Options, notes: Notes) -> Iterator[Table]:
    """The content decides the format, since names are often wrong."""
    if is_workbook(path):
        yield read_workbook(path, options, notes)
    elif first_bytes(path).startswith(b"PAR1"):
        yield read_parquet(path)
    else:
        with open_text(path, options, notes) as file:
            start = file.tell()
            opening = file.read(4096)
            file.seek(start)
            for starts, problem in NOT_TABLES.items():
                if opening.lower().startswith(starts):
                    raise Refused(problem)
            yield read_json(file, notes) if START.match(opening) else read_delimited(file, options)


def add_columns(table: Table, rows: list[Row]) -> None:
    table.columns = list(dict.fromkeys(chain(table.columns, *rows)))
    if len(table.columns) > MAX_COLUMNS:
        raise Refused(f"It has more than {MAX_COLUMNS:,} columns.")
    try:
        as_text("".join(table.columns))
    except Refused as refusal:
        raise Refused(f"In a column's name: {refusal}") from None


def in_plain_terms(
    rows: Iterator[tuple[str, Row]], columns: set[str], name: str
) -> Iterator[tuple[str, Row]]:
    """Undo the habits of programs that are known by their columns."""
    if {"twarcversion", "referencedtweetsretweetedid"} & {simplified(column[:100]) for column in columns}:
        return ((place, tweets.twarc_csv_row(row)) for place, row in rows)
    if {"annotation_id", "lead_time"} <= columns:
        return ((place, tools.label_studio_flat_row(row)) for place, row in rows)
    if {"id", "text", "label", "Comments"} <= columns:
        return ((place, tools.doccano_row(row, name)) for place, row in rows)
    return rows
