"""CSV, JSON Lines, ARFF and Label Studio's JSON, as streams of bytes."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from annotation.exporting.flat import FlatTable
from annotation.exporting.formulas import defuse_cells
from annotation.exporting.rows import Row
from annotation.exporting.table import Table
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC

# Without it, Excel does not read the file as UTF-8.
BYTE_ORDER_MARK = "\ufeff".encode()


def write_csv(table: Table) -> Iterator[bytes]:
    flat = FlatTable(table)
    names = list(flat.columns)
    id_position = names.index("id")
    yield BYTE_ORDER_MARK + csv_lines([[*names, "id_as_text"]])
    for rows in flat.chunks():
        for cells in rows:
            cells.append(id_as_text(cells[id_position]))
        yield csv_lines(rows)


def id_as_text(source_id: str | None) -> str | None:
    """A spreadsheet rounds a long number, but leaves this alone."""
    return source_id and f"id:{source_id}"


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(defuse_cells, rows))
    return lines.getvalue().encode()


def write_jsonl(table: Table) -> Iterator[bytes]:
    return map(json_lines, table.chunks())


def json_lines(rows: Iterable[Row]) -> bytes:
    lines = b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows])
    # JSON allows these raw, but Python's `splitlines` and some editors take them for the end of a line.
    for separator in "\x85\u2028\u2029":
        lines = lines.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return lines


def write_arff(table: Table) -> Iterator[bytes]:
    header = [
        f"@relation {arff_name(table.study.name)}",
        *(f"@attribute {arff_name(name)} numeric" for name in table.feature_names),
        f"@attribute class {{{NON_XENOPHOBIC},{XENOPHOBIC}}}",
        "@data\n",
    ]
    yield "\n".join(header).encode()
    unknown = ["?"] * len(table.feature_names)
    for rows in table.chunks():
        lines = []
        for row in rows:
            values = map(str, row["features"].values()) if row["features"] else unknown
            lines.append(",".join([*values, row["label"] or "?"]) + "\n")
        yield "".join(lines).encode()


def arff_name(name: str) -> str:
    escaped = " ".join(name.split()).replace("\\", "\\\\").replace("'", "\\'")
    return f"'{escaped}'"


def write_label_studio(table: Table) -> Iterator[bytes]:
    separator = b"\n"
    yield b"["
    for rows in table.chunks():
        yield separator + b",\n".join(orjson.dumps(label_studio_task(row)) for row in rows)
        separator = b",\n"
    yield b"\n]\n"


def label_studio_task(row: Row) -> Row:
    data = {name: value for name, value in row.items() if name not in ("labels", "review", "explanation")}
    annotations = [annotation(entry, entry["rater"], entry["note"], final=False) for entry in row["labels"]]
    if review := row["review"]:
        annotations.append(annotation(review, review["reviewer"], review["reason"], final=True))
    task = {"data": data, "annotations": annotations}
    if (opinion := row.get("explanation")) and opinion["label"]:
        version = f"Xenoweb model {opinion['model_version']}"
        result = [choice(opinion["label"])]
        task["predictions"] = [{"model_version": version, "score": opinion["score"], "result": result}]
    return task


def annotation(judgement: Row, name: str, note: str, *, final: bool) -> Row:
    # `completed_by` has to be one of Label Studio's own accounts, so the name travels with the result.
    result = choice(judgement["label"]) | {
        "meta": {"rater": name, "discipline": judgement["discipline"], "note": note}
    }
    return {"result": [result], "ground_truth": final, "lead_time": judgement["seconds"]}


def choice(label: str) -> Row:
    return {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
