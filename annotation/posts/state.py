"""The one place where a post's status and label are derived from what people said."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from annotation.models import NO_OPINION, NON_XENOPHOBIC, XENOPHOBIC, Choice, Post, Status
from annotation.sql import one_of, run_sql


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
    votes = [vote for vote in latest.values() if vote.value not in NO_OPINION]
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
    on_these = f"post_id {one_of(post_ids)} ORDER BY id"
    labels = votes_by_post(
        f"SELECT post_id, rater_id, value, created_at FROM annotation_label WHERE NOT gold AND {on_these}",
        post_ids,
    )
    decisions = votes_by_post(
        f"SELECT post_id, reviewer_id, value, created_at FROM annotation_decision WHERE {on_these}", post_ids
    )
    by_state: dict[State, list[int]] = defaultdict(list)
    for post in posts:
        decision = decisions[post.id][-1] if post.id in decisions else None
        by_state[derive_state(labels[post.id], decision, post.imported_label)].append(post.id)
    for (status, label, reviewed), ids in by_state.items():
        # A near-copy that is judged in its own right stops following its original.
        run_sql(
            "UPDATE annotation_post SET status = %s, label = %s, reviewed = %s, same_as_id = NULL, "
            f"revision = revision + 1 WHERE id {one_of(ids)}",
            *(status.value, label, reviewed, *ids),
        )
        run_sql(f"UPDATE annotation_post SET label = %s WHERE same_as_id {one_of(ids)}", label, *ids)


def votes_by_post(query: str, post_ids: list[int]) -> dict[int, list[Vote]]:
    votes = defaultdict(list)
    for post_id, *vote in run_sql(query, *post_ids):
        votes[post_id].append(Vote._make(vote))
    return votes
