"""The meeting after a calibration round, at which the team talks through the posts that it differed on."""

import re
import string

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation.errors import Refused
from annotation.log import log_action
from annotation.models import Assignment, Choice, Member, Post, Round, Study
from annotation.posts.blindness import posts_open_to
from annotation.posts.state import Vote, labels_by_post, standing
from annotation.studies.actions import MAX_GUIDELINES_LENGTH, guidelines_of, lock_study, revise_guidelines
from annotation.studies.starter import EXAMPLES_HEADING, guidelines_in


def meetings_of(member: Member) -> QuerySet[Round]:
    """Admins and reviewers have every one. An expert has those of their own rounds that were opened."""
    batches = member.study.batches.filter(round=OuterRef("id"), calibration=True)
    if member.is_admin or member.is_reviewer:
        return member.study.rounds.filter(Exists(batches))
    return member.study.rounds.filter(Exists(batches.filter(expert=member)), meeting_open=True)


def still_to_label(held: Round) -> int:
    return Assignment.objects.filter(batch__round=held, state=Assignment.State.PENDING).count()


def disputed_posts(member: Member, held: Round) -> QuerySet[Post]:
    """Those on which the experts differ in anything but free text, whatever a reviewer has decided since."""
    votes = labels_by_post("post_id IN (SELECT post_id FROM annotation_draw WHERE round_id = %s)", held.id)
    disputed = [post_id for post_id, rows in votes.items() if differ(standing(rows))]
    return posts_open_to(member).filter(id__in=disputed, erased=False).order_by("id")


def differ(votes: list[Vote]) -> bool:
    said = [
        (vote.value, {key: one for key, one in vote.answers.items() if not isinstance(one, str)})
        for vote in votes
    ]
    return any(one != said[0] or one[0] == Choice.UNSURE for one in said)


@transaction.atomic
def set_open(*, held: Round, is_open: bool, by: Member) -> None:
    if is_open and (waiting := still_to_label(held)):
        problem = _("The round is not finished: labels still to come, %(number)s. Wait, or take them back.")
        raise Refused(problem % {"number": intcomma(waiting)})
    if Round.objects.filter(id=held.id, meeting_open=not is_open).update(meeting_open=is_open):
        log_action(
            by.study, by, f"{'Opened' if is_open else 'Closed'} the meeting page of round {held.number}"
        )


@transaction.atomic
def add_example(*, post: Post, verdict: str, why: str, by: Member) -> None:
    current = guidelines_of(lock_study(by.study))
    if is_example(post, by.study):
        raise Refused(_("This post is already an example in the guidelines."))
    heading = [] if _(EXAMPLES_HEADING) in guidelines_in(current.text, get_language()) else [EXAMPLES_HEADING]
    text = "\n\n".join(
        [current.text.strip(), *heading, quoted(post), f"**{verdict.capitalize()}.** {as_text(why)}"]
    )
    if len(text) > MAX_GUIDELINES_LENGTH:
        raise Refused(
            _("The guidelines would be longer than %(number)s characters.")
            % {"number": intcomma(MAX_GUIDELINES_LENGTH)}
        )
    revise_guidelines(by=by, text=text, based_on=current.version)


def is_example(post: Post, study: Study) -> bool:
    return quoted(post) in study.guidelines.latest("version").text.splitlines()


def quoted(post: Post) -> str:
    return f"> {as_text(post.text)}"


def as_text(text: str) -> str:
    """On one line, and with nothing that Markdown would take for a link, a picture or emphasis."""
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", " ".join(text.split()))
