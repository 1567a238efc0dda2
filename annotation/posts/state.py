"""The one place where a post's status and label are derived from what people said."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import F

from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Choice, Decision, Label, Post, Status


class Vote(NamedTuple):
    rater_id: int
    value: str
    at: datetime


class State(NamedTuple):
    status: Status
    label: str = ""
    reviewed: bool = False


def derive_state(labels: Iterable[Vote], decision: Vote | None = None, imported_label: str = "") -> State:
    """`labels` holds every row, oldest first; `decision` is the latest one."""
    latest = {vote.rater_id: vote for vote in labels}
    votes = [vote for vote in latest.values() if vote.value not in (Choice.SKIP, Choice.UNDO)]
    if decision:
        since = {vote.value for vote in votes if vote.at > decision.at}
        if since - {decision.value, Choice.UNSURE}:
            return State(Status.DISPUTED)
        return State(Status.FINAL, decision.value, reviewed=True)

    values = {vote.value for vote in votes}
    if imported_label:
        return State(Status.FINAL, imported_label) if values <= {imported_label} else State(Status.DISPUTED)
    if not values:
        return State(Status.UNLABELLED)
    if values == {NON_XENOPHOBIC}:
        return State(Status.FINAL, NON_XENOPHOBIC)
    if values == {XENOPHOBIC}:
        return State(Status.PROVISIONAL, XENOPHOBIC)
    return State(Status.DISPUTED)


def refresh_states(posts: Collection[Post]) -> None:
    """Store the state of up to a few thousand posts. The caller's transaction holds their row locks."""
    post_ids = [post.id for post in posts]
    labels: dict[int, list[Vote]] = defaultdict(list)
    label_rows = Label.objects.filter(post__in=post_ids, gold=False).order_by("id")
    for post_id, *vote in label_rows.values_list("post", "rater", "value", "created_at"):
        labels[post_id].append(Vote._make(vote))
    decision_rows = Decision.objects.filter(post__in=post_ids).order_by("id")
    decisions = {
        post_id: Vote._make(vote)
        for post_id, *vote in decision_rows.values_list("post", "reviewer", "value", "created_at")
    }

    by_state: dict[State, list[int]] = defaultdict(list)
    for post in posts:
        by_state[derive_state(labels[post.id], decisions.get(post.id), post.imported_label)].append(post.id)
    for state, ids in by_state.items():
        # A near-copy that is judged in its own right stops following its original.
        Post.objects.filter(id__in=ids).update(**state._asdict(), same_as=None, revision=F("revision") + 1)
        Post.objects.filter(same_as__in=ids).update(label=state.label)
