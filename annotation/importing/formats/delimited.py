"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TextIO

from annotation.errors import Refused
from annotation.importing.formats.table import HEADER_ROWS, NumberedCells, Table, header_position, table_of
from annotation.importing.limits import MAX_ITEM_LENGTH, MAX_TEXT_LENGTH
from annotation.importing.options import Options

SEPARATORS = "\t;,|"
# Never in a line, so that the whole line is one cell.
NO_SEPARATOR = "\uffff"
# Stands for a carriage return inside a text. pandas leaves it unquoted, and `csv` would end the row there.
INNER_RETURN = "\ufffe"
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
NUMBERED_ROW = re.compile(r"\n\d+\t")
PLAIN_QUOTES = "If quotation marks in this file are just part of the text, say so (--plain-quotes)."
# R's write.table quotes every heading, and numbers the rows under no heading.
R_HEADER = re.compile(r'"[^"]+"(?:([ \t,;])"[^"]+")*\r?\n')
# As R and MySQL write it. No file that doubles its quotes has this, but one with tabs may have no quoting.
ESCAPED_QUOTE = re.compile(r'\\"[^",;\t|\r\n]')

csv.field_size_limit(MAX_ITEM_LENGTH)


def read_delimited(file: TextIO, opening: str, options: Options) -> Table:
    lines = checked_lines(file)
    from_r = R_HEADER.match(opening)
    is_quoted = not options.plain_quotes and (from_r or "\t" not in opening[:1000])
    if is_quoted and ESCAPED_QUOTE.search(opening):
        lines = (line.replace('\\"', '""') for line in lines)
    head = list(islice(lines, HEADER_ROWS))
    if head and (stated := SEPARATOR_LINE.fullmatch(head[0])):
        head[0] = "\n"
        dialect: dict[str, Any] = {"delimiter": stated[1]}
    else:
        dialect = {"delimiter": from_r[1]} if from_r and from_r[1] else find_dialect(head, options)
    if from_r and len(head) > 1 and (numbered := re.match(r'"\d+"([ \t,;])', head[1])):
        header, first, *_ = [*loosely_parsed(head, numbered[1]), []]
        lacks_a_heading = len(first) == len(header) + 1 and not head[1].rstrip("\r\n").endswith(",")
        if lacks_a_heading and not options.no_header:
            head[0], dialect = numbered[1] + head[0], {"delimiter": numbered[1]}
    if options.plain_quotes:
        dialect["quoting"] = csv.QUOTE_NONE
    return table_of(parse(chain(head, lines), dialect), options)._replace(is_csv=True)


def checked_lines(file: TextIO) -> Iterator[str]:
    number, first_line = 0, ""
    while line := file.readline(MAX_ITEM_LENGTH):
        number += 1
        if line[-1] == "\r" and first_line.endswith("\n"):
            line = with_its_rest(line, file)
        if len(line) >= MAX_ITEM_LENGTH:
            raise Refused(f"In line {number}: there are more than {MAX_ITEM_LENGTH:,} characters.")
        first_line = first_line or line
        # Files that were joined end to end keep their byte order marks, and Windows adds an end mark.
        if line[0] == "\ufeff" and line[1:] == first_line:
            yield first_line
        elif line != "\x1a":
            yield line


def with_its_rest(line: str, file: TextIO) -> str:
    """In a file whose lines end in a line feed, a carriage return alone ends none."""
    parts, length = [line], len(line)
    while parts[-1][-1] == "\r" and length < MAX_ITEM_LENGTH and (part := file.readline(MAX_ITEM_LENGTH)):
        parts.append(part)
        length += len(part)
    return "".join([*(part[:-1] + INNER_RETURN for part in parts[:-1]), parts[-1]])


def find_dialect(head: list[str], options: Options) -> dict[str, Any]:
    """A line of known headings shows the separator best, since posts are full of commas."""
    grids = {separator: loosely_parsed(head, separator) for separator in SEPARATORS if not options.no_header}
    headers = [
        (len(grid[position]) == 1, position, -len(grid[position]), separator)
        for separator, grid in grids.items()
        if (position := header_position(grid, options)) is not None
    ]
    if headers:
        is_alone, position, _, separator = min(headers)
        spaced = all(name.startswith(" ") for name in grids[separator][position][1:])
        return (
            {"delimiter": NO_SEPARATOR} if is_alone else {"delimiter": separator, "skipinitialspace": spaced}
        )
    for sample in (head, head[: not options.no_header]):
        with suppress(csv.Error):
            sniffed = csv.Sniffer().sniff("".join(line[:500] for line in sample), SEPARATORS)
            return {"delimiter": sniffed.delimiter}
    return {"delimiter": NO_SEPARATOR}


def loosely_parsed(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    # The strict reading will name the row.
    with suppress(csv.Error):
        rows.extend(csv.reader((line[:MAX_TEXT_LENGTH] for line in lines), delimiter=separator))
    return rows


def parse(lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[NumberedCells]:
    """Rows are numbered as a spreadsheet would show them."""
    number, has_tabs = 0, dialect["delimiter"] == "\t"
    try:
        for number, cells in enumerate(csv.reader(lines, strict=True, **dialect), start=1):
            if has_tabs and any(holds_rows(cell, len(cells)) for cell in cells if "\t" in cell):
                raise Refused(
                    f"In row {number}: a quotation mark joins several rows into one. {PLAIN_QUOTES} "
                    "If they are one post, save the file with commas."
                )
            has_return = INNER_RETURN in "".join(cells)
            yield number, [cell.replace(INNER_RETURN, "\r") for cell in cells] if has_return else cells
    except csv.Error as error:
        is_open = "field limit" in str(error) or "end of data" in str(error)
        cause = "never closed" if is_open else "not closed, or is followed by more text"
        raise Refused(f"In row {number + 1}: a quote is {cause}. {PLAIN_QUOTES}") from None


def holds_rows(cell: str, width: int) -> bool:
    """Tab-separated files often lack quoting, so a post's own quotation mark can swallow the next rows."""
    return cell.count("\t") == cell.count("\n") * (width - 1) and bool(NUMBERED_ROW.search(cell))
