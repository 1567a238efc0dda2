"""A post on its way in, whatever its source."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from annotation.codebook.book import Answers
from annotation.posts.identity import repeat_key

NO_FIELDS: Mapping[str, str] = {}
BY_NUMBER = re.compile(r"\[(.*?)\|(.*?)\]")


class Opinion(NamedTuple):
    """One rater's label, or a reviewer's decision with its reason as the note."""

    rater: str
    value: str
    discipline: str = ""
    note: str = ""
    at: datetime | None = None
    seconds: float | None = None
    model_visible: bool = False
    marks: tuple[tuple[int, int], ...] = ()
    answers: Answers = {}


@dataclass(slots=True, kw_only=True)
class Record:
    """The text is stored as it is here, so entities are already decoded."""

    text: str
    source_id: str | None = None
    context: str = ""
    # For predictions, every cell of the row. Posts without any share one value, which is much quicker.
    fields: Mapping[str, str] = field(default_factory=lambda: NO_FIELDS)
    platform: str = ""
    language: str = ""
    posted_at: datetime | None = None
    # A label without a rater.
    label: str = ""
    labels: tuple[Opinion, ...] = ()
    decision: Opinion | None = None
    # Where it is in its file, such as "row 3".
    place: str = ""
    # The text before it was tidied, if that differs. The study may have the post in that form.
    as_written: str = ""
    # The row has no text, and only adds labels to the post with its id.
    labels_only: bool = False
    # The id of the post that it answers, which may be anywhere, and what its own replies call it.
    parent_id: str = ""
    alias: str = ""
    # These come only from Xenoweb's own exports.
    exported: bool = False
    earlier_labels: tuple[Opinion, ...] = ()
    erased: bool = False
    # What an erased post without an id is known by, since its text is gone.
    erased_key: str = ""
    # The post's number in the exporting study, and that of the post whose near-copy it is.
    number: int | None = None
    copy_of: int | None = None

    @property
    def key(self) -> str:
        """The value of `Post.key`."""
        if self.source_id is None and self.erased_key:
            return self.erased_key
        return repeat_key(self.source_id, self.text, self.context)


class Notes:
    """What the user should know about an import, with how often it happened and where first."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first_places: dict[str, str] = {}
        # What became of each sheet, column and label value, as sentences.
        self.columns: list[str] = []

    def add(self, sentence: str, place: str = "") -> None:
        """A sentence may count: "{} post[ was|s were] cut" gives "1 post was cut" or "2 posts were cut"."""
        self.counts[sentence] += 1
        self.first_places.setdefault(sentence, place)

    def sentences(self) -> list[str]:
        return [
            self.worded(sentence, count, self.first_places[sentence])
            for sentence, count in self.counts.items()
        ]

    def worded(self, sentence: str, count: int, place: str) -> str:
        if sentence.startswith("{}"):
            counted = f"{count:,}" + BY_NUMBER.sub(r"\1" if count == 1 else r"\2", sentence[2:])
            return f"{counted} ({'first in ' * (count > 1)}{place})." if place else f"{counted}."
        return f"{sentence} ({place}{f' and {count - 1:,} more' * (count > 1)})." if place else f"{sentence}."
