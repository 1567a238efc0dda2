"""What changed from one release to another."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from annotation.models import Member, Release, Status
from annotation.posts.blindness import hidden_ids

UNLABELLED = (Status.UNLABELLED.value, None)
KINDS = ("label changed", "label lost", "status changed", "newly labelled")


class Change(NamedTuple):
    post_number: int
    kind: str
    old_status: str
    old_label: str | None
    new_status: str
    new_label: str | None


@dataclass(frozen=True)
class Comparison:
    old: Release
    new: Release
    counts: dict[str, int]
    # Changed labels come first.
    changes: list[Change]

    @property
    def releases(self) -> tuple[Release, Release]:
        return self.old, self.new


def compare_releases(old: Release, new: Release, reader: Member | None = None) -> Comparison:
    before, after = outcomes_of(old), outcomes_of(new)
    changes = []
    for post_id in sorted(before.keys() | after.keys()):
        was, now = before.get(post_id, UNLABELLED), after.get(post_id, UNLABELLED)
        if was != now:
            changes.append(Change(post_id, kind_of_change(was[1], now[1]), *was, *now))
    counts = Counter(change.kind for change in changes)
    blind = hidden_ids(reader)
    shown = [change for change in changes if change.post_number not in blind]
    shown.sort(key=lambda change: KINDS.index(change.kind))
    return Comparison(old, new, {kind: counts[kind] for kind in KINDS}, shown)


def outcomes_of(release: Release) -> dict[int, tuple[str, str | None]]:
    outcomes: dict[int, tuple[str, str | None]] = {}
    for outcome, post_ids in release.outcomes.items():
        status, label = outcome.split("/")
        outcomes |= dict.fromkeys(post_ids, (status, label or None))
    return outcomes


def kind_of_change(old_label: str | None, new_label: str | None) -> str:
    if old_label == new_label:
        return "status changed"
    if old_label and new_label:
        return "label changed"
    return "newly labelled" if new_label else "label lost"
