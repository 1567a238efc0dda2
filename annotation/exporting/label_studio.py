"""A row as a task of Label Studio, and back."""

from typing import Any

from annotation.codebook.book import Codebook, Kind
from annotation.exporting.rows import Row

# `completed_by` has to be one of Label Studio's own accounts, so these travel with the first result.
META = ("discipline", "date", "model_visible")


def task_of(row: Row, codebook: Codebook) -> Row:
    data = {name: value for name, value in row.items() if name not in ("labels", "review", "explanation")}
    annotations = [annotation(entry, entry["rater"], entry["note"], codebook) for entry in row["labels"]]
    if review := row["review"]:
        decision = annotation(review, review["reviewer"], review["reason"], codebook)
        annotations.append(decision | {"ground_truth": True})
    task = {"data": data, "annotations": annotations}
    if (opinion := row.get("explanation")) and opinion["label"]:
        version = f"Xenoweb model {opinion['model_version']}"
        results = [result("label", "choices", [opinion["label"]])]
        task["predictions"] = [{"model_version": version, "score": opinion["score"], "result": results}]
        data |= {name: opinion[name] for name in ("learned_from", "held_out_label", "held_out_score")}
    return task


def annotation(judgement: Row, rater: str, note: str, codebook: Codebook) -> Row:
    meta = {"rater": rater, "note": note} | {part: judgement[part] for part in META}
    results = [result("label", "choices", [judgement["label"]]) | {"meta": meta}]
    for question in codebook.questions:
        if (answer := judgement["answers"].get(question.name)) is not None:
            kind = "textarea" if question.kind == Kind.TEXT else "choices"
            results.append(result(question.name, kind, answer if isinstance(answer, list) else [answer]))
    return {"result": results, "ground_truth": False, "lead_time": judgement["seconds"]}


def result(name: str, kind: str, values: list[str]) -> Row:
    value = {"text" if kind == "textarea" else "choices": values}
    return {"from_name": name, "to_name": "text", "type": kind, "value": value}


def row_of_task(task: Row) -> Row:
    """Also for a task that people have gone on labelling in Label Studio."""
    labels, review = {}, None
    for made in objects_in(task.get("annotations")):
        results = {str(found.get("from_name")): found for found in objects_in(made.get("result"))}
        if made.get("was_cancelled") or "label" not in results:
            continue
        meta = object_in(results["label"].get("meta"))
        answers = {name: answer_in(found) for name, found in results.items()}
        author = made.get("completed_by")
        if isinstance(author, dict):
            author = author.get("email") or author.get("id")
        entry = {
            "rater": author or "Label Studio",
            "model_visible": bool(made.get("parent_prediction")),
            **meta,
            "label": answers.pop("label"),
            "answers": {name: answer for name, answer in answers.items() if answer is not None},
            "seconds": made.get("lead_time"),
        }
        if made.get("ground_truth") and "rater" in meta:
            review = entry | {"reviewer": entry["rater"], "reason": meta.get("note")}
        else:
            # Annotations come oldest first, so a change of mind replaces the earlier label.
            labels[str(entry["rater"])] = entry
    return task["data"] | {"labels": list(labels.values()), "review": review}


def answer_in(found: Row) -> Any:
    value = object_in(found.get("value"))
    given = value.get("choices", value.get("text"))
    return given[0] if isinstance(given, list) and len(given) == 1 else given


def object_in(value: Any) -> Row:
    return value if isinstance(value, dict) else {}


def objects_in(value: Any) -> list[Row]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
