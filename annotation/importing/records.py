"""A post on its way in, whatever its source."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from annotation.posts.identity import repeat_key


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


@dataclass(slots=True, kw_only=True)
class Record:
    """The text is stored as it is here, so entities are already decoded."""

    text: str
    source_id: str | None = None
    platform: str = ""
    language: str = ""
    posted_at: datetime | None = None
    # A label without a rater.
    label: str = ""
    labels: tuple[Opinion, ...] = ()
    decision: Opinion | None = None
    # Where it is in its file, such as "row 3".
    place: str = ""
    # These come only from Xenoweb's own exports.
    exported: bool = False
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
        return repeat_key(self.source_id, self.text)


class Notes:
    """What the user should know about an import, with how often it happened and where first."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first_places: dict[str, str] = {}

    def add(self, sentence: str, place: str = "") -> None:
        self.counts[sentence] += 1
        self.first_places.setdefault(sentence, place)

    def sentences(self) -> list[str]:
        return [sentence + self.whereabouts(sentence) + "." for sentence in self.counts]

    def whereabouts(self, sentence: str) -> str:
        place, others = self.first_places[sentence], self.counts[sentence] - 1
        if not place:
            return ""
        return f" ({place} and {others:,} more)" if others else f" ({place})"
