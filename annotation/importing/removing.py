"""Deleting imported posts."""

from collections.abc import Callable

from django.db import connection, transaction
from django.db.models import QuerySet

from annotation.bulk import let_others_write
from annotation.importing.raters import remove_idle_raters
from annotation.models import Post, Study
from annotation.studies.actions import lock_study

POSTS_AT_ONCE = 4000


def clear_hidden_posts(study: Study, prove_turn: Callable[[], None]) -> None:
    """Delete what a stopped or undone import left above `last_post_id`, in short transactions.

    `prove_turn` raises if another import of the study may be running by now.
    """
    while True:
        with transaction.atomic():
            hidden = Post.objects.filter(study=study, id__gt=lock_study(study).last_post_id)
            prove_turn()
            post_ids = list(hidden.values_list("id", flat=True)[:POSTS_AT_ONCE])
            if not post_ids:
                remove_idle_raters(study)
                return
            delete_posts(Post.objects.filter(id__in=post_ids))
        let_others_write()


def delete_posts(posts: QuerySet[Post]) -> None:
    """With every row that points at them. The ORM's own cascade would load each post first."""
    for relation in Post._meta.get_fields(include_hidden=True):
        if relation.auto_created and relation.is_relation and relation.related_model is not Post:
            rows = relation.related_model._base_manager  # type: ignore[union-attr]
            rows.filter(**{f"{relation.field.name}__in": posts}).delete()  # type: ignore[union-attr]
    selection, values = posts.values("id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Post._meta.db_table} WHERE id IN ({selection})", values)
