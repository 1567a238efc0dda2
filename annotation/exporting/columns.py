"""What a post and a label hold: the one list, for every export format and for importing it again.

A row is a JSON line, as `annotation.exporting.rows` builds it. `post_cells` and `other_cells` spread it over
a table, and `own_row` makes a row again from whatever an export was written as.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any

import orjson

from annotation.codebook.definition import SEPARATOR
from annotation.errors import Refused
from annotation.exporting.formulas import restore
from annotation.exporting.label_studio import row_of_task
from annotation.exporting.rows import Row, as_json

# `post_number` is first so that a reader that trips over a CSV file's byte order mark still finds `id`.
POST_COLUMNS: dict[str, type] = {
    "post_number": int,
    "id": str,
    "text": str,
    "label": str,
    "status": str,
    "platform": str,
    "language": str,
    "date": datetime,
    "duplicate_of": int,
    "imported_label": str,
    "erased": bool,
    "erased_key": str,
    "context": str,
    "round": int,
    "rule": str,
    "probability": float,
}
# Of a label's parts, these have a column for each rater: `label:NAME`. The rest is in the history.
RATER_COLUMNS = ("label", "note", "discipline")
# By column, with its name in the row's `review`.
REVIEW_COLUMNS = {
    "review_label": "label",
    "reviewer": "reviewer",
    "review_reason": "reason",
    "reviewer_discipline": "discipline",
}
# Each is the column `model_NAME`.
OPINION_COLUMNS: dict[str, type] = {
    "label": str,
    "score": float,
    "patterns": str,
    "version": int,
    "learned_from": bool,
    "held_out_label": str,
    "held_out_score": float,
}
# Parts of a row that map names to values, and what the names' columns start with.
PREFIXES = {"fields": "field:", "answers": "answer:", "features": "feature:", "themes": "theme:"}
REVIEW_ANSWER = "review_answer:"
RATER_ANSWER = "rater_answer:"
# JSON, and empty for most posts: what agreement needs to know of labels that were changed or not blind.
HISTORY = "label_history"
HISTORY_PARTS = ("date", "seconds", "model_visible")
# A spreadsheet rounds a long number, but leaves `id:123` alone. Only CSV for spreadsheets has this column.
ID_AS_TEXT = "id_as_text"
ALWAYS_THERE = {"post_number", "text", "status", "imported_label"}


def table_columns(
    *, raters: Sequence[str], fields: Sequence[str], questions: Sequence[str]
) -> dict[str, type]:
    names = [
        *(PREFIXES["fields"] + name for name in fields),
        *(f"{part}:{rater}" for part in RATER_COLUMNS for rater in raters),
        *REVIEW_COLUMNS,
        *(prefix + name for prefix in (PREFIXES["answers"], REVIEW_ANSWER) for name in questions),
        *(f"{RATER_ANSWER}{rater}:{name}" for name in questions for rater in raters),
        HISTORY,
    ]
    return POST_COLUMNS | dict.fromkeys(names, str)


post_cells = itemgetter(*POST_COLUMNS)


def other_cells(row: Row) -> Row:
    """Those after `post_cells`, by column. The empty ones are left out: with many raters, nearly all."""
    cells = {}
    for part, prefix in PREFIXES.items():
        if row.get(part):
            cells.update(prefixed(prefix, row[part]))
    needs_history = bool(row["earlier_labels"])
    for entry in row["labels"]:
        rater = entry["rater"]
        for part in RATER_COLUMNS:
            if entry[part]:
                cells[f"{part}:{rater}"] = entry[part]
        if entry["answers"]:
            cells |= prefixed(f"{RATER_ANSWER}{rater}:", entry["answers"])
        needs_history |= entry["model_visible"]
    if review := row["review"]:
        cells |= {column: review[part] for column, part in REVIEW_COLUMNS.items() if review[part]}
        cells |= prefixed(REVIEW_ANSWER, review["answers"])
        needs_history |= any(entry["date"] > review["date"] for entry in row["labels"])
    if needs_history:
        cells[HISTORY] = history_cell(row)
    if opinion := row.get("explanation"):
        cells |= opinion_cells(opinion)
    return cells


def prefixed(prefix: str, values: Row) -> Row:
    """Choosing none of several options is an answer too. It is the separator alone."""
    return {
        prefix + name: SEPARATOR.join(value) or SEPARATOR if isinstance(value, list) else value
        for name, value in values.items()
    }


def history_cell(row: Row) -> str:
    history = {
        "earlier": row["earlier_labels"],
        "current": {entry["rater"]: {part: entry[part] for part in HISTORY_PARTS} for entry in row["labels"]},
        "review": row["review"] and {part: row["review"][part] for part in HISTORY_PARTS},
    }
    return as_json(history).decode()


def opinion_cells(opinion: Row) -> Row:
    votes = [f"{pattern['sentence']} ({pattern['contribution']:+.3g})" for pattern in opinion["patterns"]]
    told = opinion | {"patterns": "\n".join(votes) or opinion["reason"], "version": opinion["model_version"]}
    return {f"model_{part}": told[part] for part in OPINION_COLUMNS if told[part] not in (None, "")}


def is_own(names: Collection[str]) -> bool:
    """Whether a file with these columns is an export. Those of a Label Studio task count as `data.NAME`."""
    return any(all(prefix + name in names for name in ALWAYS_THERE) for prefix in ("", "data."))


def own_row(found: Row, *, is_csv: bool = False) -> Row:
    """A row of an export in any format, as a JSON line. Values are as the file has them, and unchecked."""
    if isinstance(found.get("data"), dict):
        return row_of_task(found)
    if isinstance(found.get("labels"), list):
        return found
    cells = {name: cell for name, cell in found.items() if cell not in (None, "")}
    if is_csv and ID_AS_TEXT in found:
        cells = {name: restore(cell) for name, cell in cells.items()}
    if ID_AS_TEXT in cells:
        cells["id"] = str(cells[ID_AS_TEXT]).removeprefix("id:")
    earlier, current, review_history = history_in(cells)
    labels = [
        {
            **current.get(rater, {}),
            **{part: cells.get(f"{part}:{rater}", "") for part in RATER_COLUMNS},
            "rater": rater,
            "answers": unprefixed(f"{RATER_ANSWER}{rater}:", cells),
        }
        for rater in unprefixed("label:", cells)
    ]
    review = {part: cells.get(column, "") for column, part in REVIEW_COLUMNS.items()}
    review |= review_history | {"answers": unprefixed(REVIEW_ANSWER, cells)}
    return {
        **{name: cells.get(name) for name in POST_COLUMNS},
        **{part: unprefixed(PREFIXES[part], cells) for part in ("fields", "answers")},
        "labels": labels,
        "earlier_labels": earlier,
        "review": review if review["label"] else None,
    }


def unprefixed(prefix: str, cells: Row) -> Row:
    return {name.removeprefix(prefix): cell for name, cell in cells.items() if name.startswith(prefix)}


def history_in(cells: Row) -> tuple[list[Any], dict[str, Row], Row]:
    if HISTORY not in cells:
        return [], {}, {}
    try:
        history = orjson.loads(cells[HISTORY])
        current = {rater: dict(parts) for rater, parts in history["current"].items()}
        return list(history["earlier"]), current, dict(history["review"] or {})
    except ValueError, TypeError, KeyError, AttributeError:
        raise Refused(f"the column “{HISTORY}” has been edited. Empty that cell, or export again.") from None
