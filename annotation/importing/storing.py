"""Adding records to a study, whole or not at all. They are written where nobody sees them yet."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import orjson
from django.db import connection, transaction
from django.utils.text import get_text_list

from annotation.bulk import insert_rows, refresh_statistics
from annotation.errors import Refused
from annotation.importing.links import Copies, Parents
from annotation.importing.merging import Merger, find_posts, other_keys_of
from annotation.importing.options import without_flags
from annotation.importing.records import Notes, Record
from annotation.importing.removing import clear_leftovers, highest_id, posts_between
from annotation.jobs import runner
from annotation.log import log_action
from annotation.models import Decision, Import, Job, Label, Post, Study
from annotation.posts.erased import ErasedTexts
from annotation.posts.identity import fingerprint, split_key
from annotation.posts.state import derive_state
from annotation.posts.text_search import folded_text
from annotation.studies.actions import lock_study
from annotation.words import counted

LANE = "posts"
# Each is written in some tens of milliseconds. Reading the next leaves a gap for labellers.
CHUNK_ROWS = 4000
CHUNK_CHARACTERS = 2_000_000
JUDGEMENTS = {"labelled": "final label", "labels": "rater label", "decisions": "review decision"}
LEFT_OUT = {"repeated": "repeated row", "skipped": "empty row"}


def store(
    job: Job,
    records: Iterable[Record],
    *,
    name: str = "",
    notes: Notes | None = None,
    keep_first: bool = False,
) -> dict[str, Any]:
    """Call this from a job in the lane "posts", outside a transaction. It returns `Import.summary`."""
    clear_leftovers(job)
    entry = Import(
        study=Study.objects.get(id=job.study_id),
        job=job,
        name=name or job.title,
        created_by=job.created_by,
        after_label_id=highest_id(Label.objects.all()),
        after_decision_id=highest_id(Decision.objects.all()),
    )
    storing = Storing(job, entry.study, notes or Notes(), keep_first)
    try:
        storing.add_all(records)
    except Refused:
        clear_leftovers(job)
        raise
    storing.publish(entry)
    job.study.refresh_from_db()
    return entry.summary


class Storing:
    """Takes records a few thousand at a time. Rows of one post meet in the database, not in memory."""

    def __init__(self, job: Job, study: Study, notes: Notes, keep_first: bool) -> None:
        self.job, self.study, self.notes = job, study, notes
        self.counts: Counter[str] = Counter()
        self.merger = Merger(study, notes, self.counts, keep_first)
        self.copies, self.parents, self.erased = Copies(), Parents(study), ErasedTexts(study)
        self.field_names: dict[str, None] = {}

    def report(self) -> None:
        runner.report(self.job, f"Read {self.counts['rows']:,} rows")

    def add_all(self, records: Iterable[Record]) -> None:
        with self.parents:
            for chunk in self.chunks_of(records):
                self.add(chunk)
            self.parents.make_contexts(self.report)
        self.copies.link()
        if self.counts["added"] > CHUNK_ROWS:
            refresh_statistics(Post, Label, Decision)

    def chunks_of(self, records: Iterable[Record]) -> Iterator[list[Record]]:
        chunk: list[Record] = []
        rows = characters = 0
        for record in records:
            if not (record.text.strip() or record.erased or record.labels_only):
                self.counts["skipped"] += 1
                self.notes.add("Rows without text were skipped", record.place)
                continue
            chunk.append(record)
            rows += 1 + len(record.labels)
            characters += len(record.text) + len(record.context)
            if rows >= CHUNK_ROWS or characters >= CHUNK_CHARACTERS:
                yield chunk
                chunk, rows, characters = [], 0, 0
        if chunk:
            yield chunk

    def add(self, records: list[Record]) -> None:
        self.counts["rows"] += len(records)
        keys = [record.key for record in records]
        other_keys = {record.key: other_keys_of(record) for record in records if record.as_written}
        known = find_posts(self.study, [*keys, *chain(*other_keys.values())])
        new: dict[str, Record] = {}
        to_merge, has_erased = [], bool(self.erased)
        for key, record in zip(keys, records, strict=True):
            if key not in known and key in other_keys:
                key = next(filter(known.__contains__, other_keys[key]), key)
            if key in known or key in new:
                to_merge.append((key, record))
            elif record.labels_only:
                raise Refused(f"In {record.place}: there is no text, and no post in the study has this id.")
            elif not has_erased or self.keeps_erasures(key, record):
                new[key] = record
                if record.labels or record.decision or record.exported:
                    to_merge.append((key, record))
        self.insert(new)
        if not to_merge:
            return
        known |= find_posts(self.study, {key for key, _ in to_merge if key in new})
        self.merger.prepare([record for _, record in to_merge], known.values())
        for key, record in to_merge:
            is_new = new.get(key) is record
            self.copies.remember(record, known[key].id, is_new)
            if not (self.merger.merge(record, known[key]) or is_new):
                self.counts["repeated"] += 1
        with transaction.atomic():
            self.report()
            self.merger.for_new_posts.write()

    def keeps_erasures(self, key: str, record: Record) -> bool:
        """Whether the record may be added. It loses a context that was erased."""
        if not record.erased and self.erased.would_return(key, record.source_id, record.text):
            self.counts["repeated"] += 1
            self.notes.add(
                "{} row[|s] with a text that was erased on request [was|were] left out", record.place
            )
            return False
        if record.context and record.context in self.erased:
            record.context = ""
        return True

    def insert(self, new: dict[str, Record]) -> None:
        records, for_database = new.values(), connection.ops.adapt_datetimefield_value
        texts, contexts = [one.text for one in records], [one.context for one in records]
        labels = [one.label for one in records]
        states = list(map(first_state, labels))
        columns: dict[str, list[Any]] = {
            "study": [self.study.id] * len(new),
            "key": list(new),
            "text": texts,
            "fingerprint": list(map(fingerprint, texts, contexts, strict=True)),
            "split_key": list(map(split_key, texts)),
            "folded_text": list(map(folded_text, texts)),
            "status": [status for status, _ in states],
        }
        optional: dict[str, list[Any]] = {
            "source_id": [one.source_id for one in records],
            "context": contexts,
            "platform": [one.platform for one in records],
            "language": [one.language for one in records],
            "posted_at": [one.posted_at and for_database(one.posted_at) for one in records],
            "erased": [one.erased for one in records],
            "imported_label": labels,
            "label": [label for _, label in states],
        }
        # The database fills in an empty column more quickly by itself.
        columns |= {name: values for name, values in optional.items() if any(values)}
        if fields := [one.fields for one in records if one.fields]:
            columns["fields"] = [orjson.dumps(one.fields).decode() for one in records]
        self.counts.update(added=len(new), erased=sum(optional["erased"]), labelled=sum(map(bool, labels)))
        self.field_names |= dict.fromkeys(chain.from_iterable(fields))
        self.parents.remember(new)
        with transaction.atomic():
            self.report()
            insert_rows(Post, list(columns), zip(*columns.values(), strict=True))

    def publish(self, entry: Import) -> None:
        worded = without_flags if entry.created_by else str
        entry.summary = {
            **{name: self.counts[name] for name in ("added", *LEFT_OUT, *JUDGEMENTS)},
            "summary": describe(self.counts),
            "notes": list(map(worded, self.notes.sentences())),
            "columns": list(map(worded, self.notes.columns)),
            "fields": list(self.field_names),
        }
        entry.labelled_posts = list(self.merger.for_earlier_posts.imported_labels)
        entry.erased_count = self.counts["erased"]
        entry.after_post_id = self.study.last_post_id
        added = posts_between(self.study, entry.after_post_id, highest_id(Post.objects.all()))
        entry.last_post_id = highest_id(added) or entry.after_post_id
        with transaction.atomic():
            study = lock_study(self.study)
            runner.report(self.job, "Finishing")
            self.merger.for_earlier_posts.write()
            study.last_post_id = entry.last_post_id
            study.post_count += self.counts["added"]
            study.field_names = list(dict.fromkeys([*study.field_names, *self.field_names]))
            study.save(update_fields=["last_post_id", "post_count", "field_names"])
            entry.last_label_id = highest_id(Label.objects.all())
            entry.last_decision_id = highest_id(Decision.objects.all())
            entry.save()
            log_action(study, entry.created_by, f"Imported “{entry.name}”. {entry.summary['summary']}")


@cache
def first_state(imported_label: str) -> tuple[str, str]:
    state = derive_state((), imported_label=imported_label)
    return state.status.value, state.label


def describe(counts: Counter[str]) -> str:
    def listed(nouns: dict[str, str]) -> list[str]:
        return [counted(counts[name], noun) for name, noun in nouns.items() if counts[name]]

    sentence = f"Added {get_text_list([counted(counts['added'], 'post'), *listed(JUDGEMENTS)], 'and')}."
    return f"{sentence} Left out {' and '.join(listed(LEFT_OUT))}." if listed(LEFT_OUT) else sentence
