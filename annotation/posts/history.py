from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from annotation.models import Decision, Label, Member, Post
from annotation.posts.blindness import note_seen, sees_names


@dataclass(frozen=True)
class Step:
    kind: str
    who: str
    value: str
    remark: str
    model_visible: bool
    guidelines_version: int | None
    created_at: datetime


def history_of(member: Member, post: Post) -> list[Step]:
    """Every label and decision that a post of `posts_open_to(member)` ever got, oldest first."""
    labels = list(post.labels.select_related("rater").order_by("id"))
    hide_names(member, labels)
    rows: list[tuple[str, Member, str, Label | Decision]] = [
        ("gold check" if row.gold else "label", row.rater, row.note, row) for row in labels
    ]
    rows += [("decision", row.reviewer, row.reason, row) for row in post.decisions.select_related("reviewer")]
    note_seen(member, [post.id] if rows else [])
    steps = [
        Step(kind, who.name, row.value, remark, row.model_visible, row.guidelines_version, row.created_at)
        for kind, who, remark, row in rows
    ]
    return sorted(steps, key=lambda step: step.created_at)


def hide_names(member: Member, labels: Sequence[Label]) -> None:
    """Where the study asks for it, number one post's raters in an order that differs from post to post."""
    if sees_names(member) or not labels:
        return
    order = sorted({label.rater_id for label in labels}, key=lambda rater: hash((rater, labels[0].post_id)))
    for label in labels:
        name = _("Rater %(number)s") % {"number": order.index(label.rater_id) + 1}
        label.rater = Member(id=label.rater_id, name=name, group="")
