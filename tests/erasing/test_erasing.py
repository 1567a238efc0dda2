from django.apps import apps
from django.core import serializers

from annotation.erasing.signals import posts_erased
from annotation.importing.records import Record
from annotation.importing.storing import store
from annotation.jobs import queue, runner
from annotation.models import Assignment, Batch, Comment, Decision, Job, Post, Suggestion
from annotation.posts.state import refresh_states
from annotation.studies.actions import create_study
from tests.support.cast import add_label, add_posts, client_of


def import_posts(study, texts_by_id):
    job = queue.enqueue(study=study, kind="import", title="Posts", by=None)
    store(runner.claim(job.id), [Record(source_id=key, text=text) for key, text in texts_by_id.items()])
    study.refresh_from_db()
    return list(Post.objects.of(study).order_by("id"))


def whole_database():
    models = apps.get_app_config("annotation").get_models()
    return serializers.serialize("json", [row for model in models for row in model.objects.all()])


def test_the_text_and_all_that_quotes_it_go_while_ids_and_labels_stay(study, admin, expert, peer, reviewer):
    post, other = import_posts(study, {"17": "zebra words", "18": "Stays"})
    label = add_label(expert, post, "xenophobic", note="says zebra", marks=[[0, 5]])
    Decision.objects.create(study=study, post=post, reviewer=reviewer, value="xenophobic", reason="zebra")
    refresh_states([post])
    Comment.objects.create(post=post, author=reviewer, text="zebra?")
    Suggestion.objects.create(study=study, post=post, version=1, reason="zebra")
    batch = Batch.objects.create(study=study, number=1, expert=peer)
    Assignment.objects.create(batch=batch, expert=peer, post=post)
    told = []

    def listener(post_ids, **others):
        told.extend(post_ids)

    posts_erased.connect(listener)
    assert "zebra" in whole_database()
    assert client_of(admin).post(f"/studies/{study.id}/posts/{post.id}/erase/").status_code == 302
    posts_erased.disconnect(listener)
    import_posts(study, {"17": "zebra words"})

    assert "zebra" not in whole_database()
    for row in (post, other, label):
        row.refresh_from_db()
    assert (post.erased, post.source_id, post.status, post.label) == (True, "17", "final", "xenophobic")
    assert (label.value, label.marks, other.text) == ("xenophobic", [], "Stays")
    assert (Assignment.objects.get().state, told) == ("withdrawn", [post.id])


def test_a_list_of_ids_and_links_erases_only_this_studys_posts(study, admin):
    import_posts(study, {"1": "One", "2": "Two", "3": "Three"})
    import_posts(create_study(name="Other"), {"1": "Theirs"})
    client = client_of(admin)
    client.post(
        f"/studies/{study.id}/erase/", {"source_ids": " 1\r\n\r\nhttps://x.com/a/status/2?s=20\r\n99"}
    )
    runner.run(Job.objects.get(kind="erase").id)
    assert (
        "Erased the text of 2 posts. Not in this study: 99." in client.get(f"/studies/{study.id}/erase/").text
    )
    assert [post.text for post in Post.objects.order_by("id")] == ["", "", "Three", "Theirs"]


def test_a_near_copy_takes_the_place_of_an_erased_unlabelled_original(study, admin):
    original, heir, last = add_posts(study, ["Same", "same!", "SAME"])
    Post.objects.exclude(id=original.id).update(same_as=original, status="duplicate")
    assert client_of(admin).post(f"/api/studies/{study.id}/posts/{original.id}/erase/").status_code == 204
    copies = Post.objects.filter(id__in=[heir.id, last.id]).order_by("id")
    assert list(copies.values_list("status", "same_as")) == [("unlabelled", None), ("duplicate", heir.id)]


def test_only_the_studys_admins_erase(study, admin, reviewer):
    [ours] = add_posts(study, 1)
    [theirs] = add_posts(create_study(name="Other"), 1)
    assert client_of(reviewer).post(f"/studies/{study.id}/posts/{ours.id}/erase/").status_code == 403
    assert client_of(admin).get(f"/studies/{study.id}/posts/{ours.id}/erase/").status_code == 405
    assert client_of(admin).post(f"/studies/{study.id}/posts/{theirs.id}/erase/").status_code == 404
    erasures = (f"/api/studies/{study.id}/erasures/", {"source_ids": ["1"]}, "application/json")
    assert [client_of(who).post(*erasures).status_code for who in (reviewer, admin)] == [403, 202]
    assert not Post.objects.filter(erased=True).exists()
