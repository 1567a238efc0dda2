"""What goes into one export: the chosen posts, and what is added to or withheld from their rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.module_loading import import_string

from annotation.access import blind_assignments
from annotation.errors import Conflict, Refused
from annotation.exporting.rows import Row, read_rows
from annotation.models import (
    NON_XENOPHOBIC,
    XENOPHOBIC,
    Assignment,
    Label,
    Member,
    Post,
    Status,
    Study,
    Suggestion,
    SuggestionPattern,
)

# The status of a post whose labels the person exporting may not see yet.
WITHHELD = "withheld"


@dataclass(frozen=True)
class Selection:
    status: Sequence[str] = ()
    label: str = ""
    since: date | None = None
    until: date | None = None
    features: bool = False
    explanations: bool = False


class Table:
    def __init__(self, study: Study, selection: Selection, reader: Member | None) -> None:
        if selection.explanations and not study.model_version:
            raise Refused("There are no explanations to export yet. Train a model first.")
        self.study = study
        self.selection = selection
        self.condition = condition_of(selection, reader)
        self.blind_ids = set(blind_assignments(reader).values_list("post", flat=True)) if reader else set()
        self.feature_names: Sequence[str] = ()
        self.features_for: Callable[[list[int]], dict[int, list[float]]] | None = None
        if selection.features:
            self.feature_names, self.features_for = import_string(settings.FEATURE_SOURCE)(study)

    def raters(self) -> list[str]:
        """Everyone who has labelled, or may do so while the export runs."""
        has_labels = Exists(Label.objects.filter(rater=OuterRef("id"), post__lte=self.study.last_post_id))
        members = self.study.members.annotate(has_labels=has_labels)
        return [member.name for member in members if member.has_labels or member.is_expert]

    def count(self) -> int:
        return Post.objects.of(self.study).filter(self.condition).count()

    def chunks(self) -> Iterator[list[Row]]:
        for rows in read_rows(self.study, self.condition):
            if self.selection.features:
                self.add_features(rows)
            if self.selection.explanations:
                self.add_explanations(rows)
            for row in rows:
                if row["post_number"] in self.blind_ids:
                    withhold_opinions(row)
            yield rows

    def add_features(self, rows: list[Row]) -> None:
        assert self.features_for
        found = self.features_for([row["post_number"] for row in rows if not row["erased"]])
        for row in rows:
            values = found.get(row["post_number"])
            row["features"] = dict(zip(self.feature_names, values, strict=True)) if values else None

    def add_explanations(self, rows: list[Row]) -> None:
        version = self.study.model_version
        suggestions = Suggestion.objects.filter(
            post__in=[row["post_number"] for row in rows], version=version
        )
        patterns = {
            pattern.number: {
                "number": pattern.number,
                "sentence": pattern.sentence,
                "support": {XENOPHOBIC: pattern.support_xenophobic, NON_XENOPHOBIC: pattern.support_other},
                "contribution": pattern.contribution,
            }
            for pattern in SuggestionPattern.objects.filter(study=self.study, version=version)
        }
        found = list(suggestions.values_list("post", "label", "score", "base", "reason", "patterns"))
        if not Study.objects.filter(id=self.study.id, model_version=version).exists():
            raise Conflict("The model changed during the export. Export again.")

        explanations = {}
        for post_id, label, score, base, reason, numbers in found:
            voters = [patterns[int(number)] for number in numbers.split()]
            explanations[post_id] = {
                "model_version": version,
                "label": label or None,
                "score": score,
                "base": base,
                "reason": reason,
                "patterns": sorted(voters, key=strength, reverse=True),
            }
        for row in rows:
            row["explanation"] = explanations.get(row["post_number"])


def strength(pattern: Row) -> float:
    return abs(pattern["contribution"])


def condition_of(selection: Selection, reader: Member | None) -> Q:
    lookups = {
        "status__in": selection.status,
        "label": selection.label,
        "posted_at__date__gte": selection.since,
        "posted_at__date__lte": selection.until,
    }
    condition = Q(**{lookup: value for lookup, value in lookups.items() if value})
    if reader and (selection.status or selection.label):
        # Passing such a filter would itself give an opinion away.
        condition &= ~Q(id__in=judged_by_others(reader).values("post"))
    return condition


def judged_by_others(member: Member) -> QuerySet[Assignment]:
    """What the member has yet to label, and others have already judged."""
    return blind_assignments(member).exclude(post__status=Status.UNLABELLED)


def withhold_opinions(row: Row) -> None:
    if row["status"] != Status.UNLABELLED:
        row.update(
            status=WITHHELD, label=None, imported_label=None, duplicate_of=None, labels=[], review=None
        )
    for name in row.keys() & {"features", "explanation"}:
        row[name] = None
