"""Comparing records with what the study holds, and writing the new ones where nobody sees them yet."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import orjson
from django.db import connection, transaction
from django.utils import timezone

from annotation.bulk import insert_rows
from annotation.codebook.book import Answers
from annotation.errors import Refused
from annotation.exporting.formulas import restore
from annotation.importing.copies import Copies
from annotation.importing.judgements import Judgements
from annotation.importing.limits import MAX_LABELS_FOR_EARLIER_POSTS
from annotation.importing.parents import Parents
from annotation.importing.raters import Raters
from annotation.importing.records import Notes, Opinion, Record
from annotation.jobs import runner
from annotation.models import Decision, Job, Label, Post, Study
from annotation.posts.erased import ErasedTexts
from annotation.posts.identity import fingerprint, repeat_key, split_key
from annotation.posts.state import derive_state
from annotation.posts.text_search import folded_text
from annotation.sql import one_of, run_sql

POST_FIELDS = (
    *("study", "key", "fingerprint", "split_key", "source_id", "text", "platform", "language", "posted_at"),
    *("erased", "imported_label", "status", "label", "folded_text", "context", "fields"),
)
# Their ids are never reused, so another text is an edit or a shortened copy of the same post.
PLATFORMS_WITH_LASTING_IDS = ("x", "mastodon", "reddit", "telegram", "tiktok")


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
        self.parents = Parents(study)
        self.erased = ErasedTexts(study)
        self.field_names: dict[str, None] = {}
        self.started_at = timezone.now()
        self.counts: Counter[str] = Counter()
        self.for_earlier_posts = Judgements()
        self.for_new_posts = Judgements()
        # For the posts in hand, each value on record with its answers: by post and rater id, and by post id.
        self.labels: dict[tuple[int, int], dict[str, Answers]] = {}
        self.decisions: dict[int, dict[str, Answers]] = {}

    def add(self, records: list[Record]) -> None:
        keys = [record.key for record in records]
        other_keys = {record.key: other_keys_of(record) for record in records if record.as_written}
        known = self.find_posts([*keys, *chain(*other_keys.values())])
        new: dict[str, Record] = {}
        to_compare = []
        for key, record in zip(keys, records, strict=True):
            if key not in known and key in other_keys:
                key = next(filter(known.__contains__, other_keys[key]), key)
            if key not in known and key not in new:
                if not self.may_be_added(key, record):
                    continue
                new[key] = record
                if not (record.labels or record.decision or record.exported):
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
        for exported in (False, True):
            labels = (
                label for _, record in to_compare if record.exported == exported for label in record.labels
            )
            self.raters.add(
                (label for label in labels if label.rater not in self.raters.bearers), exactly=exported
            )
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

    def may_be_added(self, key: str, record: Record) -> bool:
        if record.labels_only:
            raise Refused(f"In {record.place}: there is no text, and no post in the study has this id.")
        if self.erased and not record.erased and self.erased.would_return(key, record.source_id, record.text):
            self.counts["repeated"] += 1
            self.notes.add(
                "{} row[|s] with a text that was erased on request [was|were] left out", record.place
            )
            return False
        if self.erased and record.context and record.context in self.erased:
            record.context = ""
        if record.fields and not record.fields.keys() <= self.field_names.keys():
            self.field_names |= dict.fromkeys(record.fields)
        if record.parent_id or record.alias:
            self.parents.remember(key, record)
        return True

    def report(self) -> None:
        runner.report(self.job, f"Read {self.counts['rows']:,} rows")

    def post_row(self, key: str, record: Record) -> tuple[Any, ...]:
        status, label = first_state(record.label)
        return (
            self.study.id,
            key,
            fingerprint(record.text, record.context),
            split_key(record.text),
            record.source_id,
            record.text,
            record.platform,
            record.language,
            record.posted_at and connection.ops.adapt_datetimefield_value(record.posted_at),
            int(record.erased),
            record.label,
            status,
            label,
            folded_text(record.text),
            record.context,
            orjson.dumps(record.fields).decode() if record.fields else "{}",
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
        self.labels, self.decisions = defaultdict(dict), defaultdict(dict)
        labels = Label.objects.filter(post__in=post_ids).order_by("id")
        for post_id, rater_id, value, answers in labels.values_list("post", "rater", "value", "answers"):
            self.labels[post_id, rater_id][value] = answers
        decisions = Decision.objects.filter(post__in=post_ids).order_by("id")
        for post_id, value, answers in decisions.values_list("post", "value", "answers"):
            self.decisions[post_id][value] = answers

    def merge(self, record: Record, post: Known) -> bool:
        """Keep what the record adds to the post, and say whether there was anything."""
        if not self.texts_agree(record, post):
            return False
        pending = self.for_earlier_posts if post.id <= self.study.last_post_id else self.for_new_posts
        before = len(pending)
        if record.label:
            self.merge_imported_label(record, post, pending)
        if record.earlier_labels and post.id > self.study.last_post_id:
            for label in record.earlier_labels:
                pending.earlier.append(
                    ((post.id, self.raters.id_for(label, exactly=True)), without_quotes(label, post))
                )
        for label in record.labels:
            self.merge_label(record, post, pending, label)
        if record.decision:
            self.merge_decision(record, post, pending, record.decision)
        return len(pending) > before

    def texts_agree(self, record: Record, post: Known) -> bool:
        if post.erased or record.erased or record.labels_only or record.text.split() == post.text.split():
            return True
        if post.text.split() in (text.split() for text in spellings_of(record)):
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
        waiting = pending.labels.get(pair)
        earlier = {waiting.value: waiting.answers} if waiting else self.labels[pair]
        if news := self.news_in(label, earlier, record, post, f"{label.rater} says"):
            pending.labels[pair] = news
            self.counts["labels"] += not waiting

    def merge_decision(self, record: Record, post: Known, pending: Judgements, decision: Opinion) -> None:
        waiting = pending.decisions.get(post.id)
        earlier = {waiting[1].value: waiting[1].answers} if waiting else self.decisions[post.id]
        if news := self.news_in(decision, earlier, record, post, "the review says"):
            pending.decisions[post.id] = (self.raters.id_for(decision, exactly=True), news)
            self.counts["decisions"] += not waiting

    def news_in(
        self, opinion: Opinion, earlier: dict[str, Answers], record: Record, post: Known, who: str
    ) -> Opinion | None:
        """An opinion is new if it is the first, or if it answers further questions."""
        opinion = without_quotes(opinion, post)
        if not earlier:
            return opinion
        if opinion.value not in earlier:
            self.contradict(record, post, f"{who} {opinion.value} here, but {min(earlier)} before")
            return None
        before = earlier[opinion.value]
        if any(before.get(key, answer) != answer for key, answer in opinion.answers.items()):
            self.contradict(record, post, f"{who} something else to a question than before")
        return opinion._replace(answers=opinion.answers | before) if opinion.answers.keys() - before else None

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
    if not post.erased:
        return opinion
    chosen: Answers = {key: answer for key, answer in opinion.answers.items() if not isinstance(answer, str)}
    return opinion._replace(note="", marks=(), answers=chosen)


def spellings_of(record: Record) -> set[str]:
    """A file that Xenoweb wrote, such as a sample, has texts as they are stored, guarded for spreadsheets."""
    return {record.as_written, restore(record.as_written), restore(record.text)}


def other_keys_of(record: Record) -> list[str]:
    if record.source_id is not None:
        return [repeat_key(restore(record.source_id))] if record.source_id.startswith("'") else []
    return [repeat_key(None, text, restore(record.context)) for text in spellings_of(record)]
