import pytest
from django.apps import apps
from django.core import serializers

from annotation.codebook.actions import set_codebook
from annotation.codebook.stored import codebook_of
from annotation.erasing import echoes
from annotation.erasing.actions import start_erasing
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
    result = Job.objects.get(kind="erase").result
    assert result["summary"] == "Erased the text of 2 posts."
    assert result["warning"].startswith("Not found, and so not erased: 99.")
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


def erase_listed(study, *lines):
    job = start_erasing(study=study, by=None, source_ids=lines)
    runner.run(job.id)
    job.refresh_from_db()
    assert job.state == "done", job.error
    return job.result


@pytest.mark.parametrize(
    ("source_id", "lines"),
    [
        ("17", ["x.com/a/status/17", "id:17", "17", "http://mobile.twitter.com/i/web/status/17/photo/1"]),
        ("https://twitter.com/ana/status/17", ["17", "https://x.com/renamed/status/17?s=20"]),
        (
            "https://a.invalid/users/ana/statuses/17",
            ["https://a.invalid/@ana/17", "a.invalid/users/user/statuses/17"],
        ),
        ("at://did:plc:abc/app.bsky.feed.post/3kab", ["https://bsky.app/profile/ana.invalid/post/3kab"]),
        ("t1_def", ["https://www.reddit.com/r/news/comments/abc/a_title/def/?context=3"]),
        ("abc", ["old.reddit.com/r/news/comments/abc/a_title/"]),
    ],
)
def test_every_way_to_name_a_post_finds_it_and_it_counts_once(study, source_id, lines):
    import_posts(study, {source_id: "Goes", "https://b.invalid/users/ana/statuses/17": "Stays"})
    result = erase_listed(study, *lines)
    assert (result["summary"], result["unknown"]) == ("Erased the text of 1 post.", [])
    assert [post.text for post in Post.objects.order_by("id")] == ["", "Stays"]
    assert erase_listed(study, lines[0])["summary"].endswith("Erased before: 1.")


ZEBRA = "Every zebra in this town should be sent *back*, and the sooner the better"


@pytest.mark.parametrize("few", [0, 10])
def test_the_text_goes_from_retweets_replies_fields_answers_and_examples(study, expert, monkeypatch, few):
    monkeypatch.setattr(echoes, "FEW", few)
    retweets = [f"RT @ana: {ZEBRA}", f"RT @ana: {ZEBRA[:50]}…", f"So true RT @bo: RT @ana: {ZEBRA.upper()}"]
    texts = [f"@bo {ZEBRA} https://t.co/1", *retweets, "I agree", f"RT @bo: {ZEBRA[:5]} day"]
    post, *_, reply, _ = import_posts(study, dict(zip("123456", texts, strict=True)))
    Post.objects.filter(id=post.id).update(context="zebra's parent", fields={"author": "zebra"})
    Post.objects.filter(id=reply.id).update(context=ZEBRA, fields={"quoted": ZEBRA, "place": "north"})
    option = {"name": "Many", "examples": [post.text, "Another"]}
    questions = [{"name": "why", "text": "Why?", "kind": "text"}]
    questions.append({"name": "who", "text": "Who?", "kind": "single", "options": [option, "Few"]})
    set_codebook(study=study, by=None, definition={"questions": questions})
    study.refresh_from_db()
    study.guidelines.update(text="Such as:\n> " + post.text.replace("*", "\\*").replace(" and ", "\n> and "))
    label = add_label(
        expert, post, "xenophobic", answers=codebook_of(study).by_id({"why": "zebra", "who": "Few"})
    )

    summary = erase_listed(study, "1")["summary"]
    assert summary == "Erased the text of 1 post and 3 retweets, also where it stood beside 1 other post."
    assert "zebra" not in whole_database().lower()
    for row in (reply, label):
        row.refresh_from_db()
    assert (reply.text, reply.fields) == ("I agree", {"place": "north"})
    assert codebook_of(study).by_name(label.answers) == {"who": "Few"}
    assert Post.objects.filter(erased=False).count() == 2
