"""Blind first: who may see an opinion on a post, and who has seen one.

An opinion is another person's label, answer or decision, or the model's score. Seen too early, it pulls a
label toward itself and inflates agreement. Whatever shows one takes its posts from here, and notes it.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.utils.translation import gettext as _

from annotation.errors import Refused
from annotation.models import Assignment, Label, Member, Post, Sighting, Status
from annotation.posts.filters import PostFilter
from annotation.sql import run_sql


def blind_assignments(member: Member) -> QuerySet[Assignment]:
    """What this member has yet to label. Whatever their other roles, no opinion on these may show."""
    return member.assignments.filter(state=Assignment.State.PENDING)


def hidden_ids(member: Member | None) -> set[int]:
    """The ids of those posts, and of their near-copies, which carry the same label and score."""
    if member is None or not (waiting := set(blind_assignments(member).values_list("post", flat=True))):
        return set()
    copies = Post.objects.filter(same_as__in=blind_assignments(member).values("post"))
    return waiting | set(copies.values_list("id", flat=True))


def is_open_to(member: Member) -> Q:
    # Not `exclude(id__in=...)`, which PostgreSQL plans as if it left out half of the posts.
    waiting = blind_assignments(member)
    is_copy_of_one = Q(same_as__isnull=False) & Q(Exists(waiting.filter(post=OuterRef("same_as"))))
    return ~Q(Exists(waiting.filter(post=OuterRef("id")))) & ~is_copy_of_one


def posts_open_to(member: Member) -> QuerySet[Post]:
    """The posts on which an admin or reviewer may see what people said."""
    return Post.objects.of(member.study).filter(is_open_to(member))


def posts_explained_to(member: Member) -> QuerySet[Post]:
    """The posts on which a member of any role may see the model's opinion."""
    own = member.assignments.filter(post=OuterRef("id"), question=0)
    allowed = Q(Exists(own.filter(Q(state=Assignment.State.LABELLED) | Q(batch__assisted=True))))
    if decides_without_model(member):
        allowed |= is_open_to(member) & Q(reviewed=True)
    elif member.is_admin or member.is_reviewer:
        allowed |= is_open_to(member)
    return Post.objects.of(member.study).filter(allowed)


def decides_without_model(member: Member) -> bool:
    return member.is_reviewer and member.study.hide_model_in_review


def sees_names(member: Member) -> bool:
    """Whether the member is told who gave each label on a post."""
    return not (member.is_reviewer and member.study.hide_raters_in_review)


def check_search(member: Member, post_filter: PostFilter, by_score: bool = False) -> None:
    """Which posts a search finds, and in what order, would tell a reviewer what the study hides from them."""
    if (post_filter.expert or post_filter.batch) and not sees_names(member):
        raise Refused(_("This study hides from reviewers who gave each label, so you cannot filter by that."))
    if (post_filter.uses_model or by_score) and decides_without_model(member):
        raise Refused(
            _("This study hides the model's opinion from reviewers, so you cannot filter or sort by it.")
        )


def note_seen(member: Member, post_ids: Iterable[int]) -> None:
    """The member's later labels on these posts are not blind, and the posts cannot check them as gold."""
    if member.is_expert and (sightings := [Sighting(member=member, post_id=post_id) for post_id in post_ids]):
        Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def note_downloaded(member: Member | None, posts: QuerySet[Post]) -> None:
    """The same for a file. Nobody reads a score in a million rows, so only the posts with a label count,
    and those that the member skipped or lost, which they might look up and then label."""
    if member is None or not member.is_expert:
        return
    telling = ~Q(status=Status.UNLABELLED) | Q(id__in=member.assignments.values("post"))
    rows = posts.filter(telling, is_open_to(member)).order_by().values_list("id", Value(member.id))
    select, values = rows.query.get_compiler(connection=connection).as_sql()
    run_sql(f"INSERT INTO annotation_sighting (post_id, member_id) {select} ON CONFLICT DO NOTHING", *values)


def hand_over_whole(member: Member | None, posts: QuerySet[Post]) -> None:
    """Call it before giving out a file from which nothing can be withheld, such as a release."""
    if member is None:
        return
    ever_labelled = Exists(Label.objects.filter(post=OuterRef("post")).exclude(rater=member))
    waiting = blind_assignments(member).filter(post__in=posts)
    if waiting.filter(~Q(post__status=Status.UNLABELLED) | ever_labelled).exists():
        raise Refused(
            "This file shows how others judged posts that you have yet to label. "
            "Finish your batch first, or ask another admin."
        )
    note_downloaded(member, posts)


def has_seen(member: Member, post_id: int) -> bool:
    query = "SELECT 1 FROM annotation_sighting WHERE post_id = %s AND member_id = %s"
    return bool(run_sql(query, post_id, member.id))


def unseen_by(member: Member) -> Q:
    """Posts on which the member has been shown no opinion, nor on a near-copy."""
    return ~Q(fingerprint__in=Sighting.objects.filter(member=member).values("post__fingerprint"))
