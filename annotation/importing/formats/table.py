"""What every format is read into, and how a grid of cells finds its header."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile, islice
from typing import Any

from annotation.errors import Refused
from annotation.importing.columns import USUAL_NAMES, find_column
from annotation.importing.limits import MAX_COLUMNS
from annotation.importing.options import Options

# How far down a header may be, below titles and notes.
HEADER_ROWS = 50

Row = dict[str, Any]
NumberedCells = tuple[int, Sequence[Any]]


@dataclass
class Table:
    columns: list[str]
    # Each with its place, such as "row 3". Rows from JSON may bring further columns.
    rows: Iterator[tuple[str, Row]]
    is_csv: bool = False
    # All the sheets of the workbook that it comes from.
    sheets: list[str] = field(default_factory=list)


def table_of(grid: Iterable[NumberedCells], options: Options) -> Table:
    lines = dropwhile(lambda line: is_blank(line[1]), grid)
    head = list(islice(lines, HEADER_ROWS))
    if not head:
        raise Refused("It is empty.")
    position = None if options.no_header else header_position([cells for _, cells in head], options)
    if options.no_header:
        header: Sequence[Any] = [""] * max(len(cells) for _, cells in head)
    else:
        header, head = head[position or 0][1], head[(position or 0) + 1 :]
    if len(header) > MAX_COLUMNS:
        raise Refused(f"It has more than {MAX_COLUMNS:,} columns.")
    columns = column_names(header)
    if position is None and not options.no_header:
        # It will be refused for lacking a text column, which says more than its uneven rows would.
        rows = ((f"row {number}", dict(zip(columns, cells, strict=False))) for number, cells in head)
        return Table(columns, rows)
    return Table(columns, named_rows(chain(head, lines), header, columns, options.every_row))


def is_blank(cells: Sequence[Any]) -> bool:
    for cell in cells:  # noqa: SIM110 (this runs for every row, and a generator is slower)
        if not isinstance(cell, str) or cell.strip():
            return False
    return True


def header_position(lines: Sequence[Sequence[Any]], options: Options) -> int | None:
    """The line that names a text column. A title above it, or a post below it, may be such a word too."""
    names = [[str(cell) for cell in cells if str(cell).strip()] for cells in lines]
    found = [place for place, line in enumerate(names) if find_column("text", line, options.text_column)]

    def is_convincing(place: int) -> bool:
        starts_a_block = place == 0 or not names[place - 1]
        roles = sum(1 for role in USUAL_NAMES if find_column(role, names[place]))
        return len(names[place]) > 1 and (starts_a_block or roles > 1)

    def follows_a_title(place: int) -> bool:
        return place == 0 or len(names[place - 1]) < min(len(names[place]), 2)

    return next(chain(filter(is_convincing, found), filter(follows_a_title, found)), None)


def column_names(header: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = str(cell).strip() or f"column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def named_rows(
    lines: Iterable[NumberedCells], header: Sequence[Any], columns: list[str], every_row: bool
) -> Iterator[tuple[str, Row]]:
    for number, cells in lines:
        # With one column there is no id, so only their order ties predictions to the rows.
        if is_blank(cells) and not (every_row and len(cells) == len(columns) == 1):
            continue
        if len(cells) > len(columns) and not is_blank(cells[len(columns) :]):
            raise Refused(
                f"In row {number}: there are {len(cells)} cells, but only {len(columns)} columns. "
                "A text with a comma or another separator needs quotes around it."
            )
        if len(cells) < len(columns) and not is_blank(header[len(cells) :]):
            raise Refused(
                f"In row {number}: only {len(cells)} of the {len(columns)} cells are there. "
                "The file may be cut short, or a text with a line break may lack quotes around it."
            )
        # Files that were joined end to end repeat their header.
        if cells != header or len(header) == 1:
            yield f"row {number}", dict(zip(columns, cells, strict=False))
