from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.codebook.book import Answers
from annotation.errors import Conflict, Refused
from annotation.models import Comment, Decision, Member, Post, Suggestion, Verdict
from annotation.posts.blindness import posts_explained_to, posts_open_to
from annotation.posts.state import refresh_states
from annotation.review.cases import Case, bare_case
from annotation.review.queues import labelled_by
from annotation.studies.reading import version_shown

MAX_TEXT_LENGTH = 5_000
# Each with the verdict that it supports. They are stored in English, and translated when shown.
USUAL_REASONS = {
    gettext_noop("Hostile to people because they are foreign"): Verdict.XENOPHOBIC,
    gettext_noop("Mentions foreigners without hostility"): Verdict.NON_XENOPHOBIC,
    gettext_noop("Reports or quotes a view without sharing it"): Verdict.NON_XENOPHOBIC,
    gettext_noop("Criticises a policy, not people"): Verdict.NON_XENOPHOBIC,
    gettext_noop("Hateful or rude, but not about foreigners"): Verdict.NON_XENOPHOBIC,
    gettext_noop("Has nothing to do with foreigners"): Verdict.NON_XENOPHOBIC,
}


@transaction.atomic
def decide(
    *,
    reviewer: Member,
    post_id: int,
    value: str,
    revision: int,
    reason: str = "",
    answers: Mapping[str, Any] | None = None,
    key: UUID | None = None,
    replaces: UUID | None = None,
    seconds: float | None = None,
    guidelines_version: int | None = None,
) -> Decision:
    """Settle a post. `revision` is the one that the reviewer saw. The experts' labels stay as they are.

    A page corrects its own decision, before it has heard back, by naming that one's key as `replaces`.
    """
    study = reviewer.study
    post = posts_open_to(reviewer).select_for_update(no_key=True).filter(id=post_id).first()
    if post is None:
        raise Refused(_("This post is not open to you for review."))
    if key and (repeated := Decision.objects.filter(key=key).first()):
        if (repeated.post_id, repeated.reviewer_id) != (post.id, reviewer.id):
            raise Conflict("That key belongs to another decision. Every decision needs a new one.")
        return repeated
    case = bare_case(study, post)
    if post.revision != revision or (replaces and replaces != getattr(case.decision, "key", None)):
        raise Conflict(_("This post got a new label or decision after it was shown. Look at it again."))
    if not study.allow_self_review and labelled_by(reviewer).filter(post=post).exists():
        raise Refused(_("You labelled this post, so another reviewer has to decide. Settings can allow it."))
    if not reason.strip() and value in case.overturning:
        raise Refused(_("This overturns a label. Give a reason, which the expert will see."))
    decision = Decision.objects.create(
        study=study,
        post=post,
        reviewer=reviewer,
        value=value,
        key=key,
        reason="" if post.erased else reason.strip(),
        answers=decided_answers(case, value, answers or {}),
        seconds=seconds,
        guidelines_version=version_shown(reviewer, guidelines_version),
        model_visible=Suggestion.objects.of(study)
        .filter(post__in=posts_explained_to(reviewer).filter(id=post.id))
        .exists(),
    )
    refresh_states([post])
    return decision


def decided_answers(case: Case, value: str, named: Mapping[str, Any]) -> Answers:
    """Those given now, over those of the last decision that still stand. A dispute left open stays open."""
    given = case.codebook.by_id(named)
    for question in case.codebook.questions:
        if question.key in given and not question.follows(value):
            raise Refused(f"“{question.name}” is not asked with this label.")
    earlier = case.decision.answers if case.decision else {}
    standing = {key: answer for key, answer in case.settled_as(value).answers.items() if key in earlier}
    return {key: answer for key, answer in (standing | given).items() if answer != ""}


def add_comment(*, author: Member, post: Post, text: str) -> Comment:
    return Comment.objects.create(post=post, author=author, text=text)
