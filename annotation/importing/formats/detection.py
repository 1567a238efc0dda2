"""From a file to its tables. The content decides the format, since names are often wrong."""

from collections.abc import Iterator
from typing import IO

from annotation.errors import Refused
from annotation.importing.formats import sheets
from annotation.importing.formats.delimited import read_delimited
from annotation.importing.formats.json_posts import json_posts
from annotation.importing.formats.json_values import START, json_values
from annotation.importing.formats.table import Table
from annotation.importing.formats.text import open_text
from annotation.importing.formats.unpacking import first_bytes, is_workbook
from annotation.importing.options import Options
from annotation.importing.records import Notes

# By how the file starts.
NOT_TABLES = {
    ("```", "//"): "In line 1: a code fence or a comment comes before the data. Remove it.",
    ("{\\rtf",): "It is formatted text (RTF). Save it as plain text.",
    ("<!doctype", "<html", "<table", "<?xml"): "It is a web page or XML. Save the data itself as CSV.",
    ("version https://git-lfs",): "It is only a pointer to a file in Git LFS. Download the file itself.",
}


def tables_in(file: IO[bytes], options: Options, notes: Notes, sheet_names: list[str]) -> Iterator[Table]:
    start = first_bytes(file)
    if is_workbook(file):
        yield from sheets.read_workbook(file, options, notes, sheet_names)
    elif (kind := sheets.STATISTICS.match(start)) or start.startswith(b"PAR1"):
        rows = sheets.statistics_rows(file, str(kind.lastgroup)) if kind else sheets.parquet_rows(file)
        yield Table([], ((f"row {number}", row) for number, row in enumerate(rows, start=1)))
    else:
        text, opening = open_text(file, options, notes)
        for starts, problem in NOT_TABLES.items():
            if opening[:100].lower().startswith(starts):
                raise Refused(problem)
        if START.match(opening):
            yield Table([], json_posts(json_values(text, opening), options.text_column))
        else:
            yield read_delimited(text, opening, options)
