from collections.abc import Sequence
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import F

from annotation.errors import Conflict, Refused
from annotation.models import NO_OPINION, Assignment, Choice, Label, Member
from annotation.posts.state import refresh_states
from annotation.sql import run_sql

MAX_NOTE_LENGTH = 5_000
STATE_AFTER = {Choice.SKIP.value: Assignment.State.SKIPPED, Choice.UNDO.value: Assignment.State.PENDING}
EARLIER_LABELS = "SELECT * FROM annotation_label WHERE post_id = %s AND rater_id = %s ORDER BY id"


@transaction.atomic
def save_label(
    *,
    expert: Member,
    post_id: int,
    value: str,
    key: UUID,
    replaces: UUID | None = None,
    seconds: float | None = None,
    note: str = "",
    marks: Sequence[Sequence[int]] = (),
    guidelines_version: int | None = None,
) -> Label:
    """Save a label exactly once, however often its `key` arrives.

    To change a label, `replaces` must be its key, so a second tab cannot label the post again unawares.
    """
    study = expert.study
    if value not in Choice.values:
        raise Refused(f"A label is one of: {', '.join(Choice.values)}.")
    locked = Assignment.objects.select_for_update(of=["post"], no_key=True).select_related("post")
    try:
        assignment = locked.annotate(assisted=F("batch__assisted")).get(expert=expert, post=post_id)
    except Assignment.DoesNotExist:
        raise Refused("This post is not in any of your batches.") from None
    post = assignment.post

    earlier = list(Label.objects.raw(EARLIER_LABELS, [post.id, expert.id]))
    if repeated := next((label for label in earlier if label.key == key), None):
        return repeated
    if earlier and earlier[-1].value not in NO_OPINION and earlier[-1].key != replaces:
        raise Conflict(f"You already labelled this post {earlier[-1].value}, perhaps in another tab.")
    if post.erased:
        note, marks = "", ()
    if not all(0 <= start < end <= len(post.text) for start, end in marks):
        raise Refused("The marked words lie outside the post's text.")

    # The explanation shows as soon as a label is saved, so a change of mind is no longer blind.
    relabelled = any(label.value not in NO_OPINION for label in earlier)
    model_visible = study.model_version > 0 and (relabelled or assignment.assisted)
    try:
        label = Label.objects.create(
            study=study,
            post=post,
            rater=expert,
            value=value,
            key=key,
            seconds=seconds,
            note=note,
            marks=list(marks),
            gold=bool(assignment.gold_label),
            model_visible=model_visible,
            guidelines_version=min(guidelines_version or study.guidelines_version, study.guidelines_version),
        )
    except IntegrityError:
        raise Conflict("That key belongs to another label. Every label needs a new one.") from None
    state = STATE_AFTER.get(value, Assignment.State.LABELLED)
    run_sql("UPDATE annotation_assignment SET state = %s WHERE id = %s", state.value, assignment.id)
    refresh_states([post])
    return label
