from django.db import transaction

from annotation.access import posts_open_to
from annotation.errors import Conflict, Refused
from annotation.models import Comment, Decision, Member, Post, Suggestion, Verdict
from annotation.posts.state import refresh_states
from annotation.review.cases import bare_case
from annotation.review.queues import labelled_by

MAX_TEXT_LENGTH = 5_000
# Each with the verdict that it supports.
USUAL_REASONS = {
    "Hostile to people because they are foreign": Verdict.XENOPHOBIC,
    "Mentions foreigners without hostility": Verdict.NON_XENOPHOBIC,
    "Reports or quotes a view without sharing it": Verdict.NON_XENOPHOBIC,
    "Criticises a policy, not people": Verdict.NON_XENOPHOBIC,
    "Hateful or rude, but not about foreigners": Verdict.NON_XENOPHOBIC,
    "Has nothing to do with foreigners": Verdict.NON_XENOPHOBIC,
}


@transaction.atomic
def decide(
    *,
    reviewer: Member,
    post_id: int,
    value: str,
    revision: int,
    reason: str = "",
    seconds: float | None = None,
) -> Decision:
    """Settle a post. `revision` is the one that the reviewer saw. The experts' labels stay as they are."""
    study = reviewer.study
    post = posts_open_to(reviewer).select_for_update(no_key=True).filter(id=post_id).first()
    if post is None:
        raise Refused("This post is not open to you for review.")
    if post.revision != revision:
        raise Conflict("This post got a new label or decision after it was shown. Look at it again.")
    if not study.allow_self_review and labelled_by(reviewer).filter(post=post).exists():
        raise Refused("You labelled this post, so another reviewer has to decide. Settings can allow it.")
    if not reason.strip() and value in bare_case(study, post).overturning:
        raise Refused("This overturns a label. Give a reason, which the expert will see.")
    decision = Decision.objects.create(
        study=study,
        post=post,
        reviewer=reviewer,
        value=value,
        reason=reason.strip(),
        seconds=seconds,
        guidelines_version=study.guidelines_version,
        model_visible=Suggestion.objects.of(study).filter(post=post).exists(),
    )
    refresh_states([post])
    return decision


def add_comment(*, author: Member, post: Post, text: str) -> Comment:
    return Comment.objects.create(post=post, author=author, text=text)
