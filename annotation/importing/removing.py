"""Deleting imported posts."""

from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotation.bulk import let_others_write
from annotation.jobs import runner
from annotation.models import Decision, Job, Label, Post, Status, Study
from annotation.studies.actions import lock_study

POSTS_AT_ONCE = 2000


def clear_leftovers(job: Job) -> dict[str, Any]:
    """Delete what a stopped or undone import left behind. Each report proves that no other has started."""
    with transaction.atomic():
        runner.report(job, "Tidying up")
        up_to = highest_id(Post.objects.all())
    clear_hidden_posts(job.study, up_to)
    labels = Label.objects.filter(rater=OuterRef("id"))
    decisions = Decision.objects.filter(reviewer=OuterRef("id"))
    with transaction.atomic():
        runner.report(job, "Tidying up")
        job.study.members.filter(~Exists(labels), ~Exists(decisions), user=None).delete()
    return {}


def highest_id(rows: QuerySet[Any]) -> int:
    return rows.aggregate(highest=Max("id"))["highest"] or 0


def clear_hidden_posts(study: Study, up_to: int) -> None:
    """Delete the posts above `last_post_id`, in short transactions."""
    while True:
        with transaction.atomic():
            hidden = posts_between(study, lock_study(study).last_post_id, up_to)
            post_ids = list(hidden.values_list("id", flat=True)[:POSTS_AT_ONCE])
            if not post_ids:
                return
            Post.objects.filter(same_as__in=post_ids).update(same_as=None)
            delete_posts(Post.objects.filter(id__in=post_ids))
        let_others_write()


def posts_between(study: Study, after: int, up_to: int) -> QuerySet[Post]:
    # Naming every status lets the database use the index that ends in the id.
    return Post.objects.filter(study=study, status__in=Status.values, id__gt=after, id__lte=up_to)


def delete_posts(posts: QuerySet[Post]) -> None:
    """With every row that points at them. The ORM's own cascade would load each post first."""
    relations: Any = Post._meta.get_fields(include_hidden=True)
    for relation in relations:
        if relation.auto_created and relation.is_relation and relation.related_model is not Post:
            relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": posts}).delete()
    selection, values = posts.values("id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Post._meta.db_table} WHERE id IN ({selection})", values)
