"""Comparing records with what the study holds, and writing the new ones where nobody sees them yet."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from annotation.bulk import insert_rows
from annotation.errors import Refused
from annotation.importing.copies import Copies
from annotation.importing.judgements import Judgements
from annotation.importing.limits import MAX_LABELS_FOR_EARLIER_POSTS
from annotation.importing.raters import Raters
from annotation.importing.records import Notes, Opinion, Record
from annotation.jobs import runner
from annotation.models import Decision, Job, Label, Post, Study
from annotation.posts.identity import fingerprint, split_key
from annotation.posts.state import derive_state
from annotation.posts.text_search import folded_text
from annotation.sql import one_of, run_sql

POST_FIELDS = (
    *("study", "key", "fingerprint", "split_key", "source_id", "text", "platform", "language", "posted_at"),
    *("erased", "imported_label", "status", "label", "folded_text"),
)
# Their ids are never reused, so another text is an edit or a shortened copy of the same post.
PLATFORMS_WITH_LASTING_IDS = ("x", "mastodon")


class Known(NamedTuple):
    id: int
    text: str
    erased: bool
    imported_label: str


@cache
def first_state(imported_label: str) -> tuple[str, str]:
    state = derive_state((), imported_label=imported_label)
    return state.status.value, state.label


class Stage:
    """Takes records a few thousand at a time. Rows of one post meet in the database, not in memory."""

    def __init__(self, job: Job, study: Study, notes: Notes, keep_first: bool) -> None:
        self.job = job
        self.study = study
        self.notes = notes
        self.keep_first = keep_first
        self.raters = Raters(study)
        self.copies = Copies()
        self.started_at = timezone.now()
        self.counts: Counter[str] = Counter()
        self.for_earlier_posts = Judgements()
        self.for_new_posts = Judgements()
        # The values on record for the posts in hand, by post id and rater id, and by post id.
        self.labels: dict[tuple[int, int], set[str]] = {}
        self.decisions: dict[int, set[str]] = {}

    def add(self, records: list[Record]) -> None:
        keys = [record.key for record in records]
        known = self.find_posts(keys)
        new: dict[str, Record] = {}
        to_compare = []
        for key, record in zip(keys, records, strict=True):
            if key not in known and key not in new:
                new[key] = record
                if not (record.labels or record.exported):
                    continue
            to_compare.append((key, record))
        self.counts["rows"] += len(records)
        self.counts["added"] += len(new)
        self.counts["erased"] += sum(record.erased for record in new.values())
        self.counts["labelled"] += sum(1 for record in new.values() if record.label)

        rows = [self.post_row(key, record) for key, record in new.items()]
        with transaction.atomic():
            self.report()
            insert_rows(Post, POST_FIELDS, rows)
        if not to_compare:
            return

        known |= self.find_posts({key for key, _ in to_compare if key in new})
        self.load_judgements([post.id for post in known.values()])
        for key, record in to_compare:
            is_new = new.get(key) is record
            self.copies.remember(record, known[key].id, is_new)
            if not (self.merge(record, known[key]) or is_new):
                self.counts["repeated"] += 1
        if len(self.for_earlier_posts) > MAX_LABELS_FOR_EARLIER_POSTS:
            raise Refused(
                f"One import can add at most {MAX_LABELS_FOR_EARLIER_POSTS:,} labels to posts that are "
                "already in the study. Split the file."
            )
        if self.for_new_posts:
            with transaction.atomic():
                self.report()
                self.for_new_posts.write(self.study, self.started_at)
            self.for_new_posts = Judgements()

    def report(self) -> None:
        runner.report(self.job, f"Read {self.counts['rows']:,} rows")

    def post_row(self, key: str, record: Record) -> tuple[Any, ...]:
        status, label = first_state(record.label)
        return (
            self.study.id,
            key,
            fingerprint(record.text),
            split_key(record.text),
            record.source_id,
            record.text,
            record.platform,
            record.language,
            record.posted_at and connection.ops.adapt_datetimefield_value(record.posted_at),
            record.erased,
            record.label,
            status,
            label,
            folded_text(record.text),
        )

    def find_posts(self, keys: Collection[str]) -> dict[str, Known]:
        """Hidden posts too."""
        if not keys:
            return {}
        rows = run_sql(
            "SELECT key, id, text, erased, imported_label FROM annotation_post "
            f"WHERE study_id = %s AND key {one_of(keys)}",
            self.study.id,
            *keys,
        )
        return {key: Known(*values) for key, *values in rows}

    def load_judgements(self, post_ids: list[int]) -> None:
        self.labels = defaultdict(set)
        labels = Label.objects.filter(post__in=post_ids)
        for post_id, rater_id, value in labels.values_list("post", "rater", "value"):
            self.labels[post_id, rater_id].add(value)
        self.decisions = defaultdict(set)
        for post_id, value in Decision.objects.filter(post__in=post_ids).values_list("post", "value"):
            self.decisions[post_id].add(value)

    def merge(self, record: Record, post: Known) -> bool:
        """Keep what the record adds to the post, and say whether there was anything."""
        if not self.texts_agree(record, post):
            return False
        pending = self.for_earlier_posts if post.id <= self.study.last_post_id else self.for_new_posts
        before = len(pending)
        if record.label:
            self.merge_imported_label(record, post, pending)
        for label in record.labels:
            self.merge_label(record, post, pending, label)
        if record.decision:
            self.merge_decision(record, post, pending, record.decision)
        return len(pending) > before

    def texts_agree(self, record: Record, post: Known) -> bool:
        if post.erased or record.erased or record.text.split() == post.text.split():
            return True
        judged = record.label or record.labels or record.decision
        if record.platform in PLATFORMS_WITH_LASTING_IDS and not judged:
            self.notes.add("A post came again with another wording, and the first was kept", record.place)
        else:
            problem = f'the id "{record.source_id}" already belongs to a post with another text'
            self.contradict(record, post, problem, "If the ids are only row numbers, choose no id column. ")
        return False

    def merge_imported_label(self, record: Record, post: Known, pending: Judgements) -> None:
        earlier = post.imported_label or pending.imported_labels.get(post.id)
        if not earlier:
            pending.imported_labels[post.id] = record.label
            self.counts["labelled"] += 1
        elif earlier != record.label:
            self.contradict(record, post, f"this post is labelled {record.label} here, but {earlier} before")

    def merge_label(self, record: Record, post: Known, pending: Judgements, label: Opinion) -> None:
        for account_id in self.raters.bearers.get(label.rater, ()):
            if record.exported and label.value in self.labels[post.id, account_id]:
                return
        if self.raters.account_id(label.rater):
            kept_as = self.raters.name_for(label.rater)
            self.notes.add(f'"{label.rater}" has an account here, so the file\'s rater became "{kept_as}"')
        pair = (post.id, self.raters.id_for(label, exactly=record.exported))
        earlier = {pending.labels[pair].value} if pair in pending.labels else self.labels[pair]
        if not earlier:
            pending.labels[pair] = without_quotes(label, post)
            self.counts["labels"] += 1
        elif label.value not in earlier:
            self.contradict(record, post, f"{label.rater} says {label.value} here, but {min(earlier)} before")

    def merge_decision(self, record: Record, post: Known, pending: Judgements, decision: Opinion) -> None:
        waiting = pending.decisions.get(post.id)
        earlier = {waiting[1].value} if waiting else self.decisions[post.id]
        if not earlier:
            pending.decisions[post.id] = (
                self.raters.id_for(decision, exactly=True),
                without_quotes(decision, post),
            )
            self.counts["decisions"] += 1
        elif decision.value not in earlier:
            self.contradict(record, post, f"the review says {decision.value} here, but {min(earlier)} before")

    def contradict(self, record: Record, post: Known, problem: str, advice: str = "") -> None:
        if self.keep_first:
            self.notes.add("Where rows contradict what came before, the first was kept", record.place)
            return
        where = "in the study" if post.id <= self.study.last_post_id else "earlier in the file"
        raise Refused(
            f"In {record.place or 'one row'}: {problem} ({where}). {advice}"
            "Correct the file, or choose to keep the first (--keep-first)."
        )


def without_quotes(opinion: Opinion, post: Known) -> Opinion:
    """A note may quote the post, so it must not bring erased words back."""
    return opinion._replace(note="", marks=()) if post.erased else opinion
