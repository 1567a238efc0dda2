"""Adding records to a study, whole or not at all."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import transaction

from annotation.bulk import refresh_statistics
from annotation.errors import Refused
from annotation.importing.options import without_flags
from annotation.importing.records import Notes, Record
from annotation.importing.removing import clear_leftovers, highest_id
from annotation.importing.staging import Stage
from annotation.jobs import runner
from annotation.log import log_action
from annotation.models import Decision, Import, Job, Label, Post, Status, Study
from annotation.studies.actions import lock_study
from annotation.words import counted

LANE = "posts"
# Each is written in some tens of milliseconds. Reading the next leaves a gap for labellers.
CHUNK_ROWS = 4000
CHUNK_CHARACTERS = 2_000_000
COUNTS = ("added", "repeated", "skipped", "labelled", "labels", "decisions")


def store(
    job: Job,
    records: Iterable[Record],
    *,
    name: str = "",
    notes: Notes | None = None,
    keep_first: bool = False,
) -> dict[str, Any]:
    """Call this from a job in the lane "posts", outside a transaction.

    The summary has a number for each of COUNTS, a "summary" sentence and a list of "notes".
    """
    clear_leftovers(job)
    study = Study.objects.get(id=job.study_id)
    entry = Import(
        study=study,
        job=job,
        name=name or job.title,
        created_by=job.created_by,
        after_post_id=study.last_post_id,
        after_label_id=highest_id(Label.objects.all()),
        after_decision_id=highest_id(Decision.objects.all()),
    )
    stage = Stage(job, study, notes or Notes(), keep_first)
    try:
        with stage.parents:
            for chunk in chunks_of(records, stage):
                stage.add(chunk)
            stage.parents.make_contexts(stage.report)
    except Refused:
        clear_leftovers(job)
        raise
    stage.copies.link()
    if stage.counts["added"] > CHUNK_ROWS:
        refresh_statistics(Post, Label, Decision)
    publish(stage, entry)
    return entry.summary


def chunks_of(records: Iterable[Record], stage: Stage) -> Iterator[list[Record]]:
    chunk: list[Record] = []
    rows = characters = 0
    for record in records:
        if not (record.text.strip() or record.erased or record.labels_only):
            stage.counts["skipped"] += 1
            stage.notes.add("Rows without text were skipped", record.place)
            continue
        chunk.append(record)
        rows += 1 + len(record.labels)
        characters += len(record.text) + len(record.context)
        if rows >= CHUNK_ROWS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, rows, characters = [], 0, 0
    if chunk:
        yield chunk


def publish(stage: Stage, entry: Import) -> None:
    counts = {name: stage.counts[name] for name in COUNTS}
    worded = without_flags if entry.created_by else str
    entry.summary = {
        **counts,
        "summary": describe(counts),
        "notes": list(map(worded, stage.notes.sentences())),
        "columns": list(map(worded, stage.notes.columns)),
        "fields": list(stage.field_names),
    }
    entry.labelled_posts = list(stage.for_earlier_posts.imported_labels)
    entry.erased_count = stage.counts["erased"]
    added = Post.objects.filter(study=entry.study, status__in=Status.values, id__gt=entry.after_post_id)
    entry.last_post_id = highest_id(added) or entry.after_post_id
    with transaction.atomic():
        study = lock_study(entry.study)
        runner.report(stage.job, "Finishing")
        stage.for_earlier_posts.write(study, stage.started_at)
        study.last_post_id = entry.last_post_id
        study.post_count += counts["added"]
        study.field_names = list(dict.fromkeys([*study.field_names, *stage.field_names]))
        study.save(update_fields=["last_post_id", "post_count", "field_names"])
        entry.last_label_id = highest_id(Label.objects.all())
        entry.last_decision_id = highest_id(Decision.objects.all())
        entry.save()
        log_action(study, entry.created_by, f"Imported “{entry.name}”. {entry.summary['summary']}")
    stage.job.study.refresh_from_db()


def describe(counts: dict[str, int]) -> str:
    def listed(nouns: dict[str, str]) -> list[str]:
        return [counted(counts[name], noun) for name, noun in nouns.items() if counts[name]]

    judgements = {"labelled": "final label", "labels": "rater label", "decisions": "review decision"}
    sentence = f"Added {', '.join([counted(counts['added'], 'post'), *listed(judgements)])}."
    if left_out := listed({"repeated": "repeated row", "skipped": "empty row"}):
        sentence += f" Left out {' and '.join(left_out)}."
    return sentence
