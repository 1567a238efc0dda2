"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from annotation.errors import Refused
from annotation.importing.formats.table import HEADER_ROWS, NumberedCells, Table, header_position, table_of
from annotation.importing.limits import MAX_ITEM_LENGTH, MAX_TEXT_LENGTH
from annotation.importing.options import Options

SEPARATORS = "\t;,|"
# Never in a line, so that the whole line is one cell.
NO_SEPARATOR = "\0"
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
NUMBERED_ROW = re.compile(r"\n\d+\t")
PLAIN_QUOTES = "If quotation marks in this file are just part of the text, say so (--plain-quotes)."


def read_delimited(file: TextIO, options: Options) -> Table:
    lines = checked_lines(file)
    head = list(islice(lines, HEADER_ROWS))
    if head and (stated := SEPARATOR_LINE.fullmatch(head[0])):
        head[0] = "\n"
        dialect: dict[str, Any] = {"delimiter": stated[1]}
    else:
        dialect = find_dialect(head, options)
    if options.plain_quotes:
        dialect["quoting"] = csv.QUOTE_NONE
    grid = parse(chain(head, lines), dialect)
    table = table_of(without_joined_rows(grid) if dialect["delimiter"] == "\t" else grid, options)
    table.is_csv = True
    return table


def checked_lines(file: TextIO) -> Iterator[str]:
    number, first_line = 0, ""
    while line := file.readline(MAX_ITEM_LENGTH):
        number += 1
        if "\0" in line:
            raise Refused(
                f"In line {number}: there is a NUL character. The file is damaged, is not text, "
                "or needs its character set chosen (--encoding)."
            )
        if len(line) == MAX_ITEM_LENGTH:
            raise Refused(f"In line {number}: there are more than {MAX_ITEM_LENGTH:,} characters.")
        first_line = first_line or line
        # Files that were joined end to end keep their byte order marks, and Windows adds an end mark.
        if line[0] == "\ufeff" and line[1:] == first_line:
            yield first_line
        elif line != "\x1a":
            yield line


def find_dialect(head: list[str], options: Options) -> dict[str, Any]:
    """The separator under which a header appears or, failing that, all rows are equally wide."""
    grids = {separator: loosely_parsed(head, separator) for separator in SEPARATORS}
    positions = {
        separator: position
        for separator, grid in grids.items()
        if not options.no_header and (position := header_position(grid, options)) is not None
    }
    headers = {separator: grids[separator][position] for separator, position in positions.items()}
    if wide := [separator for separator, header in headers.items() if len(header) > 1]:
        separator = min(wide, key=lambda separator: (positions[separator], -len(headers[separator])))
        spaced = all(name.startswith(" ") for name in headers[separator][1:])
        return {"delimiter": separator, "skipinitialspace": spaced}
    if headers:
        return {"delimiter": NO_SEPARATOR}
    even = [separator for separator, grid in grids.items() if is_even(grid)]
    if not even and not options.no_header:
        even = [separator for separator, grid in grids.items() if grid and len(grid[0]) > 1]
    return {"delimiter": even[0] if even else NO_SEPARATOR}


def loosely_parsed(lines: list[str], separator: str) -> list[list[str]]:
    shortened = (line[:MAX_TEXT_LENGTH] for line in lines)
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(shortened, delimiter=separator))
    except csv.Error:
        return rows  # The strict reading will name the row.
    return rows


def is_even(grid: list[list[str]]) -> bool:
    # The sample may end inside its last row.
    widths = {len(cells) for cells in (grid[:-1] if len(grid) > 10 else grid) if cells}
    return len(widths) == 1 and widths != {1}


def parse(lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[NumberedCells]:
    """Rows are numbered as a spreadsheet would show them."""
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, strict=True, **dialect), start=1):
            yield number, cells
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a quote is never closed, or a cell has more than {MAX_TEXT_LENGTH:,} characters."
        elif "end of data" in str(error):
            cause = f"a quote is never closed. {PLAIN_QUOTES}"
        else:
            cause = f"a quote is not closed, or is followed by more text. {PLAIN_QUOTES}"
        raise Refused(f"In row {number + 1}: {cause}") from None


def without_joined_rows(grid: Iterable[NumberedCells]) -> Iterator[NumberedCells]:
    """Tab-separated files often lack quoting, so a post's own quotation mark can swallow the next rows."""
    for number, cells in grid:
        for cell in cells:
            if "\t" in cell and looks_like_rows(cell, len(cells)):
                raise Refused(
                    f"In row {number}: a quotation mark joins several rows into one. {PLAIN_QUOTES} "
                    "If they are one post, save the file with commas."
                )
        yield number, cells


def looks_like_rows(cell: str, width: int) -> bool:
    return cell.count("\t") == cell.count("\n") * (width - 1) and bool(NUMBERED_ROW.search(cell))
