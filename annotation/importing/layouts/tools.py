"""Exports of labelling tools, as one row for each rater's label."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from annotation.errors import Refused
from annotation.exporting import columns as exported
from annotation.importing.cells import clean_id
from annotation.importing.formats.table import Row
from annotation.importing.layouts.shapes import (
    Source,
    inner,
    object_in,
    objects_in,
    without,
    without_row_number,
)

OWN_ROLES = {role: role for role in ("text", "id", "context", "date", "language", "platform", "label")}
# Holds the whole of an exported row. It is a tuple, so that it is not spread over columns.
WHOLE = "labels"
OURS = {*exported.POST_COLUMNS, *exported.REVIEW_COLUMNS, exported.HISTORY, exported.ID_AS_TEXT}
NOT_RATERS = ("all", "train", "test", "dev", "valid", "validation", "data")
# What Prodigy calls a session that nobody named.
STARTED_AT = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def xenoweb(found: Row, source: Source) -> Iterator[Row]:
    """Columns that someone has added to a table stay beside ours."""
    row = exported.own_row(found, is_csv=source.is_csv)
    is_table = not ("data" in found or isinstance(found.get("labels"), list))
    added = {
        name: found[name] for name in found if is_table and not (name in OURS or re.search(":|^model_", name))
    }
    fields = exported.prefixed(exported.PREFIXES["fields"], object_in(row.get("fields")))
    # A CSV file without its second id may have been through a spreadsheet.
    rounded = source.is_csv and not found.get(exported.ID_AS_TEXT) and clean_id(row.get("id")) is None
    exact_id = isinstance(row.get("id"), str) and not rounded
    yield added | fields | {name: row.get(name) for name in OWN_ROLES} | {WHOLE: (row, exact_id)}


def label_studio(task: Row, source: Source) -> Iterator[Row]:
    """Each question is a column, `result.NAME`."""
    data, rows = object_in(task["data"]), {}
    for number, made in enumerate(objects_in(inner(task, "annotations", "completions")), start=1):
        if made.get("was_cancelled") or not (results := objects_in(made.get("result"))):
            continue
        rater = inner(made, "completed_by.email", "completed_by.id", "completed_by") or f"Annotation {number}"
        if (key := (str(rater), bool(made.get("ground_truth")))) in rows:
            source.notes.add(
                "{} annotation[ was|s were] replaced by a later one of the same account", source.place
            )
        rows[key] = {f"result.{result.get('from_name')}": answer_in(result) for result in results} | {
            "annotator": rater,
            "lead_time": made.get("lead_time"),
            "saw_prediction": bool(made.get("parent_prediction")),
            "ground_truth": key[1],
        }
    return (data | row for row in rows.values() or [{}])


def answer_in(result: Row) -> Any:
    answer = inner(result.get("value"), "choices", "taxonomy", "rating", "number", "labels", "text")
    # A taxonomy gives the whole path to each choice.
    if isinstance(answer, list) and all(isinstance(path, list) for path in answer):
        answer = [" / ".join(map(str, path)) for path in answer]
    return answer[0] if isinstance(answer, list) and len(answer) == 1 else answer


def label_studio_flat(row: Row, source: Source) -> Iterator[Row]:
    """In its CSV and short JSON, the dates are the annotation's."""
    if "post_number" in row and "imported_label" in row:
        raise Refused("Label Studio's CSV has lost the raters' names. Export the project there as JSON.")
    yield without(without_row_number(row), "created_at updated_at annotation_id")


def doccano(row: Row, source: Source) -> Iterator[Row]:
    """It writes one file for each rater, or one called "all" when they share their labels."""
    rater = PurePosixPath(source.member).stem
    if "Comments" in row or (rater and isinstance(row["label"], list)):
        row = without(without_row_number(row), "Comments")
        row = row if rater.lower() in ("", *NOT_RATERS) else {"annotator": rater} | row
    yield row


def prodigy(task: Row, source: Source) -> Iterator[Row]:
    """A reviewed task has each rater's version, and the reviewer's own answer."""
    if task["answer"] not in ("accept", "reject", "ignore") and "_task_hash" not in task:
        yield task
        return
    meta = object_in(task.get("meta"))
    own = without(task, "answer accept meta options config versions sessions view_id tokens spans")
    post = meta | {name: value for name, value in own.items() if not name.startswith("_")}
    for version in objects_in(task.get("versions")):
        for session in version["sessions"] if isinstance(version.get("sessions"), list) else []:
            yield post | {"label": prodigy_label(version), "annotator": session}
    session = str(inner(task, "_annotator_id", "_session_id") or "")
    rater = {"annotator": session} if session and not STARTED_AT.search(session) else {}
    yield post | rater | {"label": prodigy_label(task), "reviewed": "versions" in task}


def prodigy_label(task: Row) -> Any:
    if "accept" not in task:
        rejected = f"not {task['label']}" if "label" in task else "reject"
        return {"accept": task.get("label", "accept"), "reject": rejected}.get(str(task.get("answer")))
    if task.get("answer") != "accept":
        return None
    offered = [str(option.get("id")) for option in objects_in(task.get("options"))]
    ours = [option for option in offered if "xeno" in option.lower()]
    has_boxes = inner(task, "config.choice_style") == "multiple" and isinstance(task["accept"], list)
    if len(ours) == 1 and has_boxes:
        # Leaving a box empty is an answer.
        return ours[0] if ours[0] in task["accept"] else f"not {ours[0]}"
    return task["accept"]


def paired_lists(row: Row, source: Source) -> Iterator[Row]:
    """The raters in one cell and their labels in another, as the LeWiDi data sets have them."""
    raters, labels = (
        cell.split(",") if isinstance(cell, str) else cell for cell in (row["annotators"], row["annotations"])
    )
    if isinstance(labels, dict):
        raters, labels = list(labels), list(labels.values())
    if not (isinstance(raters, list) and isinstance(labels, list) and len(raters) == len(labels)):
        yield row
        return
    for rater, label in zip(raters, labels, strict=True):
        yield without(row, "annotators annotations") | {"annotator": rater, "annotation": label}


def listed_labels(row: Row, source: Source) -> Iterator[Row]:
    """`labels` or `annotations` as a list of objects, each with a `rater` and a `label`."""
    name = "labels" if "labels" in row else "annotations"
    entries = [entry for entry in objects_in(row[name]) if "label" in entry]
    nameless = any(entry["label"] is not None and not inner(entry, "rater", "annotator") for entry in entries)
    if nameless and name == "labels":
        raise Refused('A label in the list has no "rater".')
    if nameless or not entries:
        yield row
        return
    if "label" in row:
        yield without(row, name)
    for entry in entries:
        yield (
            without(row, name)
            | object_in(entry.get("answers"))
            | without(entry, "id text date marks answers")
        )
