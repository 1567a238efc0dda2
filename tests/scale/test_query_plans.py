"""Finding a few posts must not read the whole study."""

import pytest
from django.db import connection

from annotation.models import Label, Suggestion
from annotation.posts.blindness import posts_open_to
from annotation.posts.filters import PostFilter
from tests.importing.helpers import run_import

SOME_POSTS = range(1, 21)


def test_sqlite_finds_rows_by_their_post_and_not_by_their_study(study, admin):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans from statistics")
    assert "(rowid=?)" in posts_open_to(admin).filter(id__in=SOME_POSTS).explain()
    for rows in (Suggestion.objects.of(study), Label.objects.of(study)):
        assert "(post_id=?" in rows.filter(post__in=SOME_POSTS).explain()


def test_postgresql_searches_through_its_indexes_right_after_an_import(study, admin):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite reads every text")
    run_import(study, "id,text\n" + "".join(f"{n},Post {n} of many words\n" for n in range(10_000)))
    admin.study.refresh_from_db()
    with connection.cursor() as cursor:
        # As the server does by itself when it tidies.
        cursor.execute("SELECT gin_clean_pending_list('post_by_text')")
    for q in ("xenoglossy", "qz"):
        plan = PostFilter(q=q).posts(admin.study).explain()
        assert "post_by_text" in plan
        assert "post_is_imported_once" in plan


def test_a_post_is_found_by_its_id_however_long(study, admin):
    source_ids = ["7", "x" * 200]
    run_import(study, f"id,text\n{source_ids[0]},First\n{source_ids[1]},Second\n")
    admin.study.refresh_from_db()
    for source_id in source_ids:
        assert [post.source_id for post in PostFilter(q=source_id).posts(admin.study)] == [source_id]
