"""What a record adds to a post that the study already has, and where the two contradict each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from annotation.codebook.book import Answers
from annotation.errors import Refused
from annotation.exporting.formulas import restore
from annotation.importing.judgements import REVIEW, Judgements
from annotation.importing.limits import MAX_LABELS_FOR_EARLIER_POSTS
from annotation.importing.raters import Raters
from annotation.importing.records import Notes, Opinion, Record
from annotation.models import Decision, Label, Study
from annotation.posts.identity import repeat_key
from annotation.sql import one_of, run_sql

# Their ids are never reused, so another text is an edit or a shortened copy of the same post.
PLATFORMS_WITH_LASTING_IDS = ("x", "mastodon", "reddit", "telegram", "tiktok")
FIND_POSTS = "SELECT key, id, text, erased, imported_label FROM annotation_post WHERE study_id = %s AND key "


class Known(NamedTuple):
    id: int
    text: str
    erased: bool
    imported_label: str


def find_posts(study: Study, keys: Collection[str]) -> dict[str, Known]:
    """Hidden posts too."""
    rows = run_sql(FIND_POSTS + one_of(keys), study.id, *keys) if keys else []
    return {key: Known(*values) for key, *values in rows}


class Merger:
    def __init__(self, study: Study, notes: Notes, counts: Counter[str], keep_first: bool) -> None:
        self.study, self.notes, self.counts, self.keep_first = study, notes, counts, keep_first
        self.raters = Raters(study)
        self.for_earlier_posts, self.for_new_posts = Judgements(study), Judgements(study)
        # For the posts in hand, each value on record with its answers, by the keys of `Judgements.opinions`.
        self.on_record: dict[tuple[int, int], dict[str, Answers]] = {}

    def prepare(self, records: list[Record], posts: Iterable[Known]) -> None:
        # Labels under an account's name may all be repeats, and then need no rater.
        named = ((label, record.exported) for record in records for label in record.labels)
        self.raters.add(pair for pair in named if pair[0].rater not in self.raters.bearers)
        self.on_record, post_ids = defaultdict(dict), [post.id for post in posts]
        labels = Label.objects.filter(post__in=post_ids).order_by("id")
        for post_id, rater_id, value, answers in labels.values_list("post", "rater", "value", "answers"):
            self.on_record[post_id, rater_id][value] = answers
        decisions = Decision.objects.filter(post__in=post_ids).order_by("id")
        for post_id, value, answers in decisions.values_list("post", "value", "answers"):
            self.on_record[post_id, REVIEW][value] = answers

    def pending(self, post: Known) -> Judgements:
        return self.for_earlier_posts if post.id <= self.study.last_post_id else self.for_new_posts

    def merge(self, record: Record, post: Known) -> bool:
        """Keep what the record adds to the post, and say whether there was anything."""
        if not self.texts_agree(record, post):
            return False
        pending = self.pending(post)
        before = len(pending)
        if record.label:
            self.merge_imported_label(record, post)
        for label in record.earlier_labels if pending is self.for_new_posts else ():
            pending.earlier.append((post.id, self.raters.id_for(label, True), without_quotes(label, post)))
        for label in record.labels:
            self.merge_label(record, post, label)
        if record.decision:
            self.merge_opinion(record, post, record.decision, REVIEW)
        if len(self.for_earlier_posts) > MAX_LABELS_FOR_EARLIER_POSTS:
            raise Refused(
                f"One import can add at most {MAX_LABELS_FOR_EARLIER_POSTS:,} labels to posts that are "
                "already in the study. Split the file."
            )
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

    def merge_imported_label(self, record: Record, post: Known) -> None:
        waiting = self.pending(post).imported_labels
        if not (earlier := post.imported_label or waiting.get(post.id)):
            waiting[post.id] = record.label
            self.counts["labelled"] += 1
        elif earlier != record.label:
            self.contradict(record, post, f"this post is labelled {record.label} here, but {earlier} before")

    def merge_label(self, record: Record, post: Known, label: Opinion) -> None:
        for account_id in self.raters.bearers.get(label.rater, ()):
            if record.exported and label.value in self.on_record[post.id, account_id]:
                return
        if (kept_as := self.raters.name_for(label.rater)) != label.rater:
            self.notes.add(f'"{label.rater}" has an account here, so the file\'s rater became "{kept_as}"')
        self.merge_opinion(record, post, label, self.raters.id_for(label, record.exported))

    def merge_opinion(self, record: Record, post: Known, opinion: Opinion, rater_id: int) -> None:
        """An opinion is new if it is the first, or if it answers further questions."""
        who, kind = ("the review", "decisions") if rater_id == REVIEW else (opinion.rater, "labels")
        opinion, waiting, key = (
            without_quotes(opinion, post),
            self.pending(post).opinions,
            (post.id, rater_id),
        )
        earlier = {waiting[key][1].value: waiting[key][1].answers} if key in waiting else self.on_record[key]
        if earlier and opinion.value not in earlier:
            self.contradict(record, post, f"{who} says {opinion.value} here, but {min(earlier)} before")
            return
        if earlier:
            before = earlier[opinion.value]
            if any(before.get(question, answer) != answer for question, answer in opinion.answers.items()):
                self.contradict(record, post, f"{who} says something else to a question than before")
            if opinion.answers.keys() <= before.keys():
                return
            opinion = opinion._replace(answers=opinion.answers | before)
        self.counts[kind] += key not in waiting
        waiting[key] = (rater_id or self.raters.id_for(opinion, True), opinion)

    def contradict(self, record: Record, post: Known, problem: str, advice: str = "") -> None:
        if self.keep_first:
            self.notes.add("Where rows contradict what came before, the first was kept", record.place)
            return
        where = "in the study" if self.pending(post) is self.for_earlier_posts else "earlier in the file"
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
