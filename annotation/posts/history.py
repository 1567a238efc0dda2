from dataclasses import dataclass
from datetime import datetime

from annotation.models import Post


@dataclass(frozen=True)
class Step:
    kind: str
    who: str
    value: str
    remark: str
    model_visible: bool
    guidelines_version: int | None
    created_at: datetime


def history_of(post: Post) -> list[Step]:
    """Every label and decision that the post ever got, oldest first."""
    shared = ("model_visible", "guidelines_version", "created_at")
    labels = post.labels.values_list("gold", "rater__name", "value", "note", *shared)
    decisions = post.decisions.values_list("reviewer__name", "value", "reason", *shared)
    steps = [Step("gold check" if gold else "label", *row) for gold, *row in labels]
    steps += [Step("decision", *row) for row in decisions]
    return sorted(steps, key=lambda step: step.created_at)
