from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext as _

from annotation.codebook.book import Answers, Kind
from annotation.codebook.stored import codebook_of
from annotation.errors import Conflict, Refused
from annotation.models import NO_OPINION, Assignment, Choice, Label, Member
from annotation.posts.blindness import has_seen
from annotation.posts.state import refresh_states
from annotation.sql import run_sql
from annotation.studies.reading import version_shown

MAX_NOTE_LENGTH = 5_000
STATE_AFTER = {Choice.SKIP.value: Assignment.State.SKIPPED, Choice.UNDO.value: Assignment.State.PENDING}
EARLIER_LABELS = "SELECT * FROM annotation_label WHERE post_id = %s AND rater_id = %s ORDER BY id"


class AlreadyLabelled(Conflict):
    def __init__(self, standing: Label) -> None:
        message = _("You already labelled this post %(label)s, perhaps in another tab.")
        super().__init__(message % {"label": standing.get_value_display().lower()})
        self.standing = standing


@transaction.atomic
def save_label(
    *,
    expert: Member,
    post_id: int,
    value: str,
    key: UUID,
    replaces: UUID | None = None,
    answers: Mapping[str, Any] | None = None,
    question: int = 0,
    seconds: float | None = None,
    note: str = "",
    marks: Sequence[Sequence[int]] = (),
    guidelines_version: int | None = None,
) -> Label:
    """Save a label with its answers exactly once, however often its `key` arrives.

    To change a label, `replaces` must be its key, so a second tab cannot label the post again unawares.
    `question` is the id of the one question for which a labelled post was dealt again.
    """
    study = expert.study
    if value not in Choice.values:
        raise Refused(f"A label is one of: {', '.join(Choice.values)}.")
    locked = Assignment.objects.select_for_update(of=["post"], no_key=True).select_related("post")
    try:
        assignment = locked.annotate(assisted=F("batch__assisted")).get(
            expert=expert, post=post_id, question=question
        )
    except Assignment.DoesNotExist:
        raise Refused(_("This post is not in any of your batches.")) from None
    post = assignment.post

    earlier = list(Label.objects.raw(EARLIER_LABELS, [post.id, expert.id]))
    if repeated := next((label for label in earlier if label.key == key), None):
        return repeated
    standing = earlier[-1] if earlier and earlier[-1].value not in NO_OPINION else None
    if standing and standing.key != replaces:
        # PostgreSQL read the assignment before it waited for the post's lock.
        assignment.refresh_from_db(fields=["state"])
        if assignment.state == Assignment.State.LABELLED:
            raise AlreadyLabelled(standing)
    version = version_shown(expert, guidelines_version)
    given = checked_answers(expert, guidelines_version, value, answers or {}, question)
    if post.erased:
        note, marks = "", ()
        given = {key: answer for key, answer in given.items() if not isinstance(answer, str)}
    if not all(0 <= start < end <= len(post.text) for start, end in marks):
        raise Refused(_("The marked words lie outside the post's text."))

    label = Label(
        study=study,
        post=post,
        rater=expert,
        value=value,
        key=key,
        answers=given,
        seconds=seconds,
        note=note,
        marks=list(marks),
        gold=bool(assignment.gold_label),
        # A post that is dealt for one question is shown with its label.
        model_visible=bool(
            question or (assignment.assisted and study.model_version) or has_seen(expert, post.id)
        ),
        guidelines_version=version,
    )
    try:
        for row in beside_the_label(label, standing, str(question)) if question else [label]:
            row.save()
    except IntegrityError:
        raise Conflict("That key belongs to another label. Every label needs a new one.") from None
    state = STATE_AFTER.get(value, Assignment.State.LABELLED)
    run_sql("UPDATE annotation_assignment SET state = %s WHERE id = %s", state.value, assignment.id)
    refresh_states([post])
    return label


def checked_answers(
    expert: Member, version: int | None, value: str, named: Mapping[str, Any], only: int
) -> Answers:
    """Against the codebook that the expert was shown, which may have changed while they were offline."""
    if value in NO_OPINION:
        return {}
    codebook = codebook_of(expert.study, version and min(version, expert.study.guidelines_version))
    answers = codebook.by_id(named)
    asked = [question for question in codebook.asked_after(value) if only in (0, question.id)]
    for question in codebook.questions:
        if question.key in answers and question not in asked:
            raise Refused(f"“{question.name}” is not asked with this label.")
        if question.key not in answers and question in asked and question.kind != Kind.TEXT:
            raise Refused(f"This label needs an answer to “{question.name}” as well.")
    return {key: answer for key, answer in answers.items() if answer != ""}


def beside_the_label(new: Label, standing: Label | None, question: str) -> list[Label]:
    """The rows to add for one question alone. The expert's earlier label and answers stay as they were."""
    if standing is None:
        return [new]
    others = {key: answer for key, answer in standing.answers.items() if key != question}
    kept = {"value": standing.value, "marks": standing.marks, "note": standing.note}
    if new.value not in NO_OPINION:
        new.value, new.answers = standing.value, others | new.answers
        new.note, new.marks = new.note or standing.note, new.marks or standing.marks
        return [new]
    same = {"study": new.study, "post": new.post, "rater": new.rater, "model_visible": True}
    return [new, Label(**same, **kept, answers=others, guidelines_version=standing.guidelines_version)]
