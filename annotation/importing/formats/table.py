"""What every format is read into, and how a grid of cells finds its header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

from annotation.errors import Refused
from annotation.importing.cells import as_text
from annotation.importing.limits import MAX_COLUMNS
from annotation.importing.names import USUAL_NAMES, find_column
from annotation.importing.options import Options

# How far down a header may be, below titles and notes.
HEADER_ROWS = 50

Row = dict[str, Any]
NumberedCells = tuple[int, Sequence[Any]]


class Table(NamedTuple):
    # Empty for JSON and the like, whose rows may be nested and may each bring further columns.
    columns: list[str]
    # Each with its place, such as "row 3".
    rows: Iterator[tuple[str, Row]]
    is_csv: bool = False
    sheet: str = ""


def table_of(grid: Iterable[NumberedCells], options: Options) -> Table:
    lines = dropwhile(lambda line: is_blank(line[1]), grid)
    head = list(islice(lines, HEADER_ROWS))
    if not head:
        return Table([], iter(()))
    if options.no_header:
        header: Sequence[Any] = [""] * max(len(cells) for _, cells in head)
    else:
        position = header_position([cells for _, cells in head], options)
        if position is None:
            # No heading is known, so it is the first line that is too full for a title.
            filled = [len(names_in(cells)) for _, cells in head]
            position = next(place for place, count in enumerate(filled) if count > max(filled) / 2)
        header, head = head[position][1], head[position + 1 :]
    if len(header) > MAX_COLUMNS:
        raise Refused(f"It has more than {MAX_COLUMNS:,} columns.")
    columns = column_names(header)
    return Table(columns, named_rows(chain(head, lines), header, columns, options.every_row))


def is_blank(cells: Sequence[Any]) -> bool:
    for cell in cells:  # noqa: SIM110 (this runs for every row, and a generator is slower)
        if not isinstance(cell, str) or cell.strip():
            return False
    return True


def names_in(cells: Sequence[Any]) -> list[str]:
    return [str(cell) for cell in cells if str(cell).strip()]


def header_position(lines: Sequence[Sequence[Any]], options: Options) -> int | None:
    """The line that names known columns. A title above it, or a post below it, may have such a word too."""
    names = list(map(names_in, lines))
    with_text = [place for place, line in enumerate(names) if find_column("text", line, options.text_column)]

    def is_convincing(place: int) -> bool:
        roles = sum(1 for role in USUAL_NAMES if find_column(role, names[place]))
        starts_a_block = place == 0 or not names[place - 1]
        if not starts_a_block and len(names[place - 1]) == 1:
            widths_below = {len(cells) for cells in lines[place + 1 : place + 4] if cells}
            starts_a_block = widths_below == {len(lines[place])}
        return len(names[place]) > 1 and (roles > 1 or (starts_a_block and place in with_text))

    def follows_a_title(place: int) -> bool:
        return place == 0 or len(names[place - 1]) < min(len(names[place]), 2)

    return next(chain(filter(is_convincing, range(len(names))), filter(follows_a_title, with_text)), None)


def column_names(header: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = as_text(cell).strip() or f"column {number}"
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
                f"In row {number}: there are {len(cells)} cells, but only {len(columns)} columns. Text with "
                "a comma or another separator needs quotes around it, and R's row names need a heading."
            )
        if len(cells) < len(columns) and not is_blank(header[len(cells) :]):
            raise Refused(
                f"In row {number}: only {len(cells)} of the {len(columns)} cells are there. "
                "The file may be cut short, or a text with a line break may lack quotes around it."
            )
        # Files that were joined end to end repeat their header.
        if cells != header or len(header) == 1:
            yield f"row {number}", dict(zip(columns, cells, strict=False))
