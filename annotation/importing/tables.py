"""From a file to its tables, with flat rows in plain terms."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from annotation.errors import Refused
from annotation.exporting.columns import is_own
from annotation.importing.formats import sheets
from annotation.importing.formats.delimited import read_delimited
from annotation.importing.formats.json_rows import flattened, posts_in
from annotation.importing.formats.json_values import START, json_values
from annotation.importing.formats.table import Row, Table
from annotation.importing.formats.text import open_text
from annotation.importing.formats.unpacking import first_bytes, is_workbook
from annotation.importing.layouts.known import Layout, layout_of
from annotation.importing.layouts.shapes import Source, objects_in
from annotation.importing.options import COLUMN_ROLES, Options
from annotation.importing.own_rows import own_layout
from annotation.importing.records import Notes

OPENING_LENGTH = 4 * 1024**2
NO_LAYOUT = Layout("", "")
# By how the file starts.
NOT_TABLES = {
    ("```", "//"): "In line 1: a code fence or a comment comes before the data. Remove it.",
    ("{\\rtf",): "It is formatted text (RTF). Save it as plain text.",
    ("<!doctype", "<html", "<table", "<?xml"): "It is a web page or XML. Save the data itself as CSV.",
    ("version https://git-lfs",): "It is only a pointer to a file in Git LFS. Download the file itself.",
}


def tables_in(file: IO[bytes], options: Options, notes: Notes, sheet_names: list[str]) -> Iterator[Table]:
    """The content decides the format, since names are often wrong."""
    start = first_bytes(file)
    if is_workbook(file):
        yield from sheets.read_workbook(file, options, notes, sheet_names)
    elif (kind := sheets.STATISTICS.match(start)) or start.startswith(b"PAR1"):
        rows = sheets.statistics_rows(file, str(kind.lastgroup)) if kind else sheets.parquet_rows(file)
        yield Table([], ((f"row {number}", row) for number, row in enumerate(rows, start=1)))
    else:
        text, opening = text_and_opening(file, options, notes)
        for starts, problem in NOT_TABLES.items():
            if opening[:100].lower().startswith(starts):
                raise Refused(problem)
        if START.match(opening):
            yield Table([], json_rows(json_values(text, opening), options))
        else:
            yield read_delimited(text, opening, options)


def text_and_opening(file: IO[bytes], options: Options, notes: Notes) -> tuple[Any, str]:
    text = open_text(file, options, notes)
    start = text.tell()
    opening = text.read(OPENING_LENGTH)
    text.seek(start)
    return text, opening


def json_rows(values: Iterator[tuple[str, Any]], options: Options) -> Iterator[tuple[str, Row]]:
    head, count = list(islice(values, 2)), 0
    for line, value in chain(head, values):
        for item in posts_in(value, options.text_column, is_whole_file=len(head) == 1):
            count += 1
            yield line if item is value and line else f"{line}, post {count}".lstrip(", "), item


class PlainRows:
    """A table's rows once their layout has put them together. `layout` is that of the first."""

    def __init__(self, table: Table, source: Source, options: Options) -> None:
        self.table, self.source, self.options = table, source, options
        self.layout = NO_LAYOUT
        self.own = own_layout(table.is_csv)

    def layout_for(self, item: Row) -> Layout:
        found = layout_of(item)
        if is_own(next(iter(objects_in(item.get("data"))), item)) and "annotation_id" not in item:
            return self.own
        return found or NO_LAYOUT

    def __iter__(self) -> Iterator[tuple[str, Row]]:
        rows, columns = self.table.rows, self.table.columns
        layout = self.layout = self.layout_for(dict.fromkeys(columns))
        if not layout.name and (lowered := self.layout_for(dict.fromkeys(map(str.lower, columns)))).name:
            layout = self.layout = lowered
            rows = ((place, {name.lower(): cell for name, cell in row.items()}) for place, row in rows)
        return rows if columns and not layout.rows else self.put_together(rows, layout)

    def put_together(self, rows: Iterator[tuple[str, Row]], layout: Layout) -> Iterator[tuple[str, Row]]:
        # A column that the admin has chosen stays, even if the layout has no use for it.
        chosen = [name for name in map(self.options.column_for, COLUMN_ROLES) if name]
        is_flat = bool(self.table.columns)
        for self.source.place, item in rows:
            layout = layout if is_flat else self.layout_for(item)
            made = layout.rows(item, self.source) if layout.rows else [item]
            # Predictions have one line for a row, however many raters it had.
            for row in islice(made, 1) if self.options.every_row and not layout.platform else made:
                if not self.layout.name:
                    self.layout = layout
                if chosen and row is not item:
                    row = {name: item[name] for name in chosen if name in item} | row
                yield self.source.place, row if is_flat else flattened(row)
