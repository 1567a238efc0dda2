from django.db.models import Q, QuerySet

from annotation.access import posts_open_to
from annotation.models import Assignment, Label, Member, Post, Suggestion
from annotation.posts.identity import repeat_key
from annotation.posts.text_search import text_matches


def search(
    member: Member,
    *,
    q: str = "",
    status: str = "",
    label: str = "",
    expert: int | None = None,
    batch: int | None = None,
    pattern: int | None = None,
) -> QuerySet[Post]:
    """The posts that pass every filter given, in the order in which they were imported."""
    study = member.study
    posts = posts_open_to(member)
    if q:
        # The key has an index, and the id has none.
        with_that_id = Q(key=repeat_key(q), source_id=q)
        posts = posts.filter(text_matches(q) | with_that_id)
    if status:
        posts = posts.filter(status=status)
    if label:
        posts = posts.filter(label=label)
    if expert:
        posts = posts.filter(id__in=Label.objects.filter(rater=expert).values("post"))
    if batch:
        in_batch = Assignment.objects.filter(batch__study=study, batch__number=batch)
        posts = posts.filter(id__in=in_batch.values("post"))
    if pattern is not None:
        matching = Suggestion.objects.of(study).filter(patterns__contains=f" {pattern} ")
        posts = posts.filter(id__in=matching.values("post"))
    return posts.order_by("id")
