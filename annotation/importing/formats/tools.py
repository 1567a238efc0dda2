"""Exports of other labelling tools. Their raters' labels go into a row's "labels", as in our own."""

from pathlib import PurePosixPath
from typing import Any

from annotation.importing.formats.table import Row
from annotation.importing.formats.tweets import inner, objects_in

# A tool's own ids start at 1 in every project, so they say nothing about a post.
ROW_NUMBER_DIGITS = 9


def is_label_studio_task(item: Row) -> bool:
    return isinstance(item.get("data"), dict) and ("annotations" in item or "completions" in item)


def label_studio_row(task: Row) -> Row:
    row = dict(task["data"])
    labels = {}
    for annotation in objects_in(task.get("annotations") or task.get("completions")):
        results = objects_in(annotation.get("result"))
        if annotation.get("was_cancelled") or not results:
            continue
        choices = [inner(result, "value", "choices") for result in results]
        meta = results[0].get("meta")
        author = annotation.get("completed_by")
        rater = inner(meta, "rater") or inner(author, "email") or inner(author, "id") or author
        entry = {
            "label": [choice for chosen in choices if isinstance(chosen, list) for choice in chosen]
            or [result.get("type") for result in results[:1]],
            "discipline": inner(meta, "discipline"),
            "seconds": annotation.get("lead_time"),
            "model_visible": bool(annotation.get("parent_prediction")),
        }
        if annotation.get("ground_truth") and inner(meta, "rater"):
            row["review"] = entry | {"reviewer": rater, "reason": inner(meta, "note")}
        else:
            # Annotations come oldest first, so a change of mind replaces the earlier label.
            labels[str(rater)] = entry | {"rater": rater or "Label Studio", "note": inner(meta, "note")}
    return row | {"labels": list(labels.values())}


def label_studio_flat_row(row: Row) -> Row:
    """In its CSV and short JSON, the date is the annotation's."""
    return without_row_number(row) | {"created_at": None}


def doccano_row(row: Row, file_name: str) -> Row:
    """doccano writes one file for each rater, or one called "all" when they share their labels."""
    rater = PurePosixPath(file_name).stem
    return {"annotator": None if rater == "all" else rater} | without_row_number(row)


def without_row_number(row: Row) -> Row:
    number = str(row.get("id"))
    if number.isdecimal() and len(number) <= ROW_NUMBER_DIGITS:
        return row | {"id": None}
    return row


def is_prodigy_task(item: Row) -> bool:
    return "answer" in item and ("_input_hash" in item or "_task_hash" in item)


def prodigy_row(task: Row) -> Row:
    label: Any = None
    if task["answer"] == "accept":
        label = task["accept"] if "accept" in task else task.get("label", "accept")
    elif task["answer"] == "reject" and "accept" not in task:
        label = f"not {task['label']}" if "label" in task else "reject"
    meta = task["meta"] if isinstance(task.get("meta"), dict) else {}
    fields = {key: value for key, value in task.items() if key not in ("answer", "accept", "meta")}
    return meta | fields | {"label": label, "annotator": task.get("_annotator_id") or task.get("_session_id")}
