"""Which posts? The one answer for the list, a round, an export, a release and the findings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any
from urllib.parse import urlencode

from django.db.models import Min, Q, QuerySet
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import NO_OPINION, Assignment, Draw, Label, Post, Status, Study, Suggestion, Verdict
from annotation.posts.fields import field_is
from annotation.posts.identity import repeat_key
from annotation.posts.plans import Unindexed, has_a_row_in
from annotation.posts.text_search import text_matches

# In an address and in the API, the field "place" is the option "field.place".
FIELD_PREFIX = "field."


@dataclass(frozen=True, kw_only=True)
class PostFilter:
    """A post must pass every part that is given. `annotation.posts.filter_forms` checks what users send."""

    q: str = ""
    status: tuple[str, ...] = ()
    label: str = ""
    since: date | None = None
    until: date | None = None
    language: str = ""
    platform: str = ""
    import_id: int | None = None
    round: int | None = None
    batch: int | None = None
    expert: int | None = None
    note: bool = False
    min_score: float | None = None
    max_score: float | None = None
    pattern: int | None = None
    fields: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.as_options())

    @property
    def uses_labels(self) -> bool:
        """Whether passing it depends on what people said of a post."""
        return bool(self.status or self.label or self.expert or self.note)

    @property
    def uses_model(self) -> bool:
        return (self.min_score, self.max_score, self.pattern) != (None, None, None)

    def posts(self, study: Study) -> QuerySet[Post]:
        """Whoever asks. Narrow it with the blindness policy before anyone sees the result."""
        # No index starts with the study, so without this a search would also read every earlier study.
        ids = Post.objects.filter(study=study, status__in=Status.values).values_list("id", flat=True)
        return Post.objects.of(study).filter(self.condition(study), id__gte=ids.order_by("id").first() or 0)

    def condition(self, study: Study) -> Q:
        """For any queryset of posts."""
        return Q(*self._on_columns(study), *self._on_other_tables(study), *self._on_content())

    def _on_columns(self, study: Study) -> Iterator[Q]:
        lookups = {
            "status__in": self.status,
            "label": self.label,
            "language__iexact": self.language,
            "platform__iexact": self.platform,
        }
        yield Q(**{lookup: value for lookup, value in lookups.items() if value})
        for day, hour, passes in (
            (self.since, time.min, GreaterThanOrEqual),
            (self.until, time.max, LessThanOrEqual),
        ):
            if day:
                yield Q(passes(Unindexed("posted_at"), timezone.make_aware(datetime.combine(day, hour))))
        if self.import_id:
            added = study.imports.filter(id=self.import_id).values_list("after_post_id", "last_post_id")
            after, last = added.first() or (0, 0)
            yield Q(id__gt=after, id__lte=last)

    def _on_other_tables(self, study: Study) -> Iterator[Q]:
        tables: list[QuerySet[Any]] = []
        if self.round:
            tables.append(Draw.objects.filter(round__study=study, round__number=self.round))
        if self.batch:
            tables.append(Assignment.objects.filter(batch__study=study, batch__number=self.batch))
        if self.expert:
            given = Label.objects.current(study).filter(rater=self.expert, gold=False)
            tables.append(given.exclude(value__in=NO_OPINION))
        if self.note:
            tables.append(Label.objects.filter(study=study).exclude(note=""))
        if self.uses_model:
            lookups = {
                "score__gte": self.min_score,
                "score__lte": self.max_score,
                "patterns__contains": None if self.pattern is None else f" {self.pattern} ",
            }
            asked = {lookup: value for lookup, value in lookups.items() if value is not None}
            tables.append(Suggestion.objects.of(study).filter(**asked))
        return map(has_a_row_in, tables)

    def _on_content(self) -> Iterator[Q]:
        for name, value in self.fields.items():
            yield field_is(name, value)
        if self.q:
            # The key has an index, and the id has none.
            yield text_matches(self.q) | Q(key=repeat_key(self.q), source_id=self.q)

    def as_options(self) -> dict[str, Any]:
        """As JSON, under the names of the API, without what is not given."""
        nothing = vars(PostFilter())
        options = {name: value for name, value in vars(self).items() if value != nothing[name]}
        options |= {FIELD_PREFIX + name: value for name, value in options.pop("fields", {}).items()}
        return options | {name: options[name].isoformat() for name in options.keys() & {"since", "until"}}

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> PostFilter:
        """The inverse of `as_options`, for one that was stored."""
        parts = {name: value for name, value in options.items() if not name.startswith(FIELD_PREFIX)}
        parts |= {name: date.fromisoformat(str(parts[name])) for name in parts.keys() & {"since", "until"}}
        parts["status"] = tuple(parts.get("status", ()))
        fields = {name.removeprefix(FIELD_PREFIX): options[name] for name in options if name not in parts}
        return cls(**parts, fields=fields)

    def as_query(self) -> str:
        """For a link to any page that takes a filter."""
        return urlencode(self.as_options(), doseq=True)

    def describe(self, study: Study) -> str:
        """Such as "dated from 2024-03-01; place is “north”". Empty for every post."""
        parts = {
            _("matching “{}”"): self.q,
            "{}": _(" or ").join(Status(status).label.lower() for status in self.status),
            _("labelled {}"): self.label and Verdict(self.label).label.lower(),
            _("dated from {}"): self.since,
            _("dated until {}"): self.until,
            _("in the language “{}”"): self.language,
            _("from the platform “{}”"): self.platform,
            _("added by “{}”"): self.import_id and name_in(study.imports.filter(id=self.import_id)),
            _("drawn in round {}"): self.round,
            _("in batch {}"): self.batch,
            _("labelled by {}"): self.expert and name_in(study.members.filter(id=self.expert)),
            _("with a note"): self.note or None,
            _("scored {} or more"): self.min_score,
            _("scored {} or less"): self.max_score,
            _("matching the model's pattern {}"): self.pattern,
        }
        phrases = [phrase.format(value) for phrase, value in parts.items() if value not in (None, "")]
        return "; ".join([*phrases, *(_("{} is “{}”").format(*field) for field in self.fields.items())])


def name_in(rows: QuerySet[Any]) -> str:
    return rows.aggregate(name=Min("name", default="?"))["name"]
