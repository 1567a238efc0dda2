"""What goes into one export: the chosen posts, and what is added to or withheld from their rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils.module_loading import import_string

from annotation.errors import Refused
from annotation.exporting.opinions import Opinions
from annotation.exporting.rows import Row, Rows
from annotation.models import Label, Member, Study, Suggestion
from annotation.posts.blindness import hidden_ids, is_open_to, note_downloaded
from annotation.posts.filters import PostFilter
from annotation.words import counted

# The status of a post whose labels the person exporting may not see yet.
WITHHELD = "withheld"
# The part of a row, and the setting that names the function which gives its numbers.
SOURCES = {"features": "FEATURE_SOURCE", "themes": "THEME_SOURCE"}


@dataclass(frozen=True)
class Selection:
    posts: PostFilter = field(default_factory=PostFilter)
    features: bool = False
    themes: bool = False
    explanations: bool = False


class Source(NamedTuple):
    names: Sequence[str]
    values_by_post: Callable[[list[int]], dict[int, list[float]]]


class Table:
    def __init__(self, study: Study, selection: Selection, reader: Member | None) -> None:
        self.study = study
        self.selection = selection
        self.opinions = Opinions(study) if selection.explanations else None
        if selection.explanations or selection.posts.uses_model:
            refuse_while_scoring(study)
        self.sources = {
            part: Source(*import_string(getattr(settings, setting))(study))
            for part, setting in SOURCES.items()
            if getattr(selection, part)
        }
        self.blind_ids = hidden_ids(reader)
        posts = selection.posts.posts(study)
        if reader and (selection.posts.uses_labels or selection.posts.uses_model):
            # Passing such a filter would itself give an opinion away.
            posts = posts.filter(is_open_to(reader))
        note_downloaded(reader, posts)
        self.rows = Rows(study, posts)

    def raters(self) -> list[str]:
        """Everyone who has labelled, or may do so while the export runs."""
        has_labels = Exists(Label.objects.filter(rater=OuterRef("id"), post__lte=self.study.last_post_id))
        members = self.study.members.annotate(has_labels=has_labels)
        return [member.name for member in members if member.has_labels or member.is_expert]

    def chunks(self) -> Iterator[list[Row]]:
        for found in self.rows.chunks():
            if not (rows := list(filter(self.still_passes, found))):
                continue
            for part, source in self.sources.items():
                add_numbers(rows, part, source)
            if self.opinions:
                self.opinions.add_to(rows)
            for row in rows:
                if row["post_number"] in self.blind_ids:
                    withhold_opinions(row)
            yield rows

    def still_passes(self, row: Row) -> bool:
        """The posts were chosen when the export began, and people go on labelling."""
        asked = self.selection.posts
        return asked.label in ("", row["label"]) and (not asked.status or row["status"] in asked.status)


def refuse_while_scoring(study: Study) -> None:
    if waiting := Suggestion.objects.lacking(study).count():
        raise Refused(
            f"The model has yet to score {counted(waiting, 'post')}. Wait until it has (the Model page shows "
            "its progress), or export without its opinions."
        )


def add_numbers(rows: list[Row], part: str, source: Source) -> None:
    found = source.values_by_post([row["post_number"] for row in rows if not row["erased"]])
    for row in rows:
        values = found.get(row["post_number"])
        row[part] = dict(zip(source.names, values, strict=True)) if values else None


def withhold_opinions(row: Row) -> None:
    """The same whether or not anyone has judged the post, or the gold posts would stand out."""
    row.update(status=WITHHELD, answers={}, labels=[], earlier_labels=[])
    hidden = {"label", "imported_label", "duplicate_of", "review", "round", "rule", "probability"}
    row.update(dict.fromkeys(row.keys() & {*hidden, *SOURCES, "explanation"}))
