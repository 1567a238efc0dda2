"""CSV, JSON Lines, ARFF and Label Studio's JSON, as streams of bytes."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import Any

import orjson

from annotation.bulk import chunks
from annotation.exporting.columns import ID_AS_TEXT, POST_COLUMNS, post_cells
from annotation.exporting.flat import FlatTable
from annotation.exporting.formulas import defuse
from annotation.exporting.label_studio import task_of
from annotation.exporting.rows import Row, as_json
from annotation.exporting.table import Table
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC

# Without it, Excel does not read the file as UTF-8.
BYTE_ORDER_MARK = "\ufeff".encode()
CELLS_IN_A_BLOCK = 500_000
# The columns of a post whose text is not our own.
FROM_OUTSIDE = ("id", "text", "platform", "language", "context")


def write_csv(table: Table, *, for_spreadsheets: bool) -> Iterator[bytes]:
    flat = FlatTable(table)
    names = [*flat.columns, ID_AS_TEXT] if for_spreadsheets else list(flat.columns)
    positions = {name: position for position, name in enumerate(names)}
    blanks = [None] * (len(names) - len(POST_COLUMNS))

    def in_order(row: Row, others: Row) -> list[Any]:
        line = [*post_cells(row), *blanks]
        for name, cell in others.items():
            line[positions[name]] = cell
        if for_spreadsheets:
            line[-1] = id_as_text(row["id"])
            for position in map(positions.__getitem__, (*FROM_OUTSIDE, *others)):
                if type(cell := line[position]) is str and not cell[:1].isalnum():
                    line[position] = defuse(cell)
        return line

    yield BYTE_ORDER_MARK * for_spreadsheets + csv_lines([names])
    for rows in flat.chunks():
        for block in chunks(rows, CELLS_IN_A_BLOCK // len(names) + 1):
            yield csv_lines(starmap(in_order, block))


def id_as_text(source_id: str | None) -> str | None:
    return source_id and f"id:{source_id}"


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(rows)
    return lines.getvalue().encode()


def write_jsonl(table: Table) -> Iterator[bytes]:
    return map(json_lines, table.chunks())


def json_lines(rows: Iterable[Row]) -> bytes:
    lines = b"".join([as_json(row, orjson.OPT_APPEND_NEWLINE) for row in rows])
    # JSON allows these raw, but Python's `splitlines` and some editors take them for the end of a line.
    for separator in "\x85\u2028\u2029":
        lines = lines.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return lines


def write_arff(table: Table) -> Iterator[bytes]:
    names = [
        name if part == "features" else f"theme:{name}"
        for part, source in table.sources.items()
        for name in source.names
    ]
    header = [
        f"@relation {arff_name(table.study.name)}",
        *(f"@attribute {arff_name(name)} numeric" for name in names),
        f"@attribute class {{{NON_XENOPHOBIC},{XENOPHOBIC}}}",
        "@data\n",
    ]
    yield "\n".join(header).encode()
    for rows in table.chunks():
        lines = []
        for row in rows:
            values: list[str] = []
            for part, source in table.sources.items():
                values += map(str, row[part].values()) if row[part] else ["?"] * len(source.names)
            lines.append(",".join([*values, row["label"] or "?"]) + "\n")
        yield "".join(lines).encode()


def arff_name(name: str) -> str:
    escaped = " ".join(name.split()).replace("\\", "\\\\").replace("'", "\\'")
    return f"'{escaped}'"


def write_label_studio(table: Table) -> Iterator[bytes]:
    separator = b"\n"
    yield b"["
    for rows in table.chunks():
        yield separator + b",\n".join(as_json(task_of(row, table.rows.codebook)) for row in rows)
        separator = b",\n"
    yield b"\n]\n"
