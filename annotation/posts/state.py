"""The one place where a post's status, label and answers are derived from what people said."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from annotation.codebook.book import Answers, Codebook, Settled
from annotation.codebook.stored import codebook_of
from annotation.models import NO_OPINION, NON_XENOPHOBIC, XENOPHOBIC, Choice, Post, Status
from annotation.sql import one_of, run_sql

# A label that is taken back this soon was a wrong key.
SLIP = timedelta(seconds=15)


class Vote(NamedTuple):
    """A label or a decision."""

    rater_id: int
    value: str
    at: datetime
    answers: Answers = {}
    blind: bool = True


class State(NamedTuple):
    status: Status
    label: str = ""
    reviewed: bool = False


def meant(labels: Iterable[Vote]) -> list[Vote]:
    """Of one post's rows, oldest first, the opinions that were no slip. They may have been changed since."""
    kept: list[Vote | None] = []
    latest: dict[int, tuple[int, datetime]] = {}
    for vote in labels:
        place, at = latest.pop(vote.rater_id, (None, vote.at))
        if place is not None and vote.value == Choice.UNDO and vote.at - at <= SLIP:
            kept[place] = None
        if vote.value not in NO_OPINION:
            latest[vote.rater_id] = (len(kept), vote.at)
            kept.append(vote)
    return [vote for vote in kept if vote]


def standing(labels: Iterable[Vote]) -> list[Vote]:
    """Each rater's latest row, if it is an opinion."""
    latest = {vote.rater_id: vote for vote in labels}
    return [vote for vote in latest.values() if vote.value not in NO_OPINION]


def derive_state(labels: Sequence[Vote], decision: Vote | None = None, imported_label: str = "") -> State:
    """`labels` holds every row, oldest first; `decision` is the latest one."""
    if decision:
        # Only a reviewer ends such a dispute. An expert who changes their label again does not.
        since = {vote.value for vote in meant(labels) if vote.at > decision.at}
        if since - {decision.value, Choice.UNSURE}:
            return State(Status.DISPUTED)
        return State(Status.FINAL, decision.value, reviewed=True)

    values = {vote.value for vote in standing(labels)}
    if imported_label:
        return State(Status.FINAL, imported_label) if values <= {imported_label} else State(Status.DISPUTED)
    if not values:
        return State(Status.UNLABELLED)
    if values == {NON_XENOPHOBIC}:
        return State(Status.FINAL, NON_XENOPHOBIC)
    if values == {XENOPHOBIC}:
        return State(Status.PROVISIONAL, XENOPHOBIC)
    return State(Status.DISPUTED)


def derive_answers(codebook: Codebook, label: str, labels: Sequence[Vote], decision: Vote | None) -> Settled:
    """The post's answers if its label is this one."""
    votes = standing(labels)
    given = [vote.answers for vote in votes]
    if decision is None:
        return codebook.settle(label, given)
    # An answer that a later row only repeats, as one for a new question does, was before the reviewer.
    before = {vote.rater_id: vote.answers for vote in standing(v for v in labels if v.at <= decision.at)}
    since = [
        {
            key: answer
            for key, answer in vote.answers.items()
            if before.get(vote.rater_id, {}).get(key) != answer
        }
        for vote in votes
    ]
    return codebook.settle(label, given, decision.answers, since)


def refresh_states(posts: Collection[Post]) -> None:
    """Store the state of up to a few thousand posts of one study. The caller holds their row locks."""
    post_ids = [post.id for post in posts]
    on_these = f"post_id {one_of(post_ids)}"
    labels = labels_by_post(on_these, *post_ids)
    decisions = votes_by_post("reviewer_id", f"annotation_decision WHERE {on_these}", post_ids)
    codebook: Codebook | None = None
    by_state: dict[tuple[State, str, bool], list[int]] = defaultdict(list)
    for post in posts:
        decision = decisions[post.id][-1] if post.id in decisions else None
        state = derive_state(labels[post.id], decision, post.imported_label)
        settled = Settled({}, [])
        if any(vote.answers for vote in (*labels[post.id], *decisions[post.id])):
            codebook = codebook or codebook_of(post.study_id)
            settled = derive_answers(codebook, state.label, labels[post.id], decision)
        by_state[state, json.dumps(settled.answers), bool(settled.disputed)].append(post.id)
    for ((status, label, reviewed), answers, disputed), ids in by_state.items():
        # A near-copy that is judged in its own right stops following its original.
        run_sql(
            "UPDATE annotation_post SET status = %s, label = %s, reviewed = %s, answers = %s, "
            f"answers_disputed = %s, same_as_id = NULL, revision = revision + 1 WHERE id {one_of(ids)}",
            *(status.value, label, reviewed, answers, disputed, *ids),
        )
        run_sql(
            f"UPDATE annotation_post SET label = %s, answers = %s WHERE same_as_id {one_of(ids)}",
            *(label, answers, *ids),
        )


def labels_by_post(condition: str, *values: int) -> dict[int, list[Vote]]:
    """Without answers to gold posts, which measure the expert and say nothing about the post."""
    return votes_by_post("rater_id", f"annotation_label WHERE NOT gold AND {condition}", values)


def votes_by_post(person: str, rows: str, values: Sequence[int]) -> dict[int, list[Vote]]:
    votes = defaultdict(list)
    query = f"SELECT post_id, {person}, value, created_at, answers, model_visible FROM {rows} ORDER BY id"
    for post_id, rater_id, value, at, answers, seen in run_sql(query, *values):
        at = at.replace(tzinfo=UTC)  # SQLite leaves the zone out.
        votes[post_id].append(
            Vote(rater_id, value, at, {} if answers == "{}" else json.loads(answers), not seen)
        )
    return votes
