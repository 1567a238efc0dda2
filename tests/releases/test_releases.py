import csv
import hashlib
import io
import json
import re
import zipfile
from datetime import UTC, datetime

import mlcroissant
import pytest

from annotation.codebook.actions import set_codebook
from annotation.codebook.stored import codebook_of
from annotation.erasing.actions import erase_post
from annotation.errors import Conflict, Refused
from annotation.jobs import runner
from annotation.models import Decision, Job, Post, Release, StoredFile
from annotation.posts.filters import PostFilter
from annotation.posts.state import refresh_states
from annotation.releases import building
from annotation.releases.actions import download_release, start_release
from annotation.releases.masking import masked_text
from annotation.studies.actions import create_study
from tests.support.cast import add_label, add_posts, client_of, hand_out, join

LONG_ID = "1294030472427835393"


def make(study, **options):
    job = start_release(study=study, by=None, **options)
    runner.run(job.id)
    job.refresh_from_db()
    assert job.state == "done", job.error
    return Release.objects.get(id=job.result["release"])


def zip_of(release, with_text=False):
    return b"".join(download_release(release=release, by=None, with_text=with_text).blocks)


def files_of(release, with_text=False):
    archive = zipfile.ZipFile(io.BytesIO(zip_of(release, with_text)))
    return {name: archive.read(name) for name in archive.namelist()}


def posts_of(release):
    return [json.loads(line) for line in files_of(release)["posts.jsonl"].splitlines()]


@pytest.fixture
def posts(study, expert, peer, reviewer):
    posts = add_posts(study, ["zebra one", "zebra two", "zebra three"])
    Post.objects.filter(id=posts[0].id).update(
        source_id=LONG_ID, posted_at=datetime(2026, 3, 1, 9, tzinfo=UTC)
    )
    for rater in (expert, peer):
        add_label(rater, posts[0], "xenophobic", note="zebra note", marks=[[0, 5]])
        add_label(rater, posts[1], "non-xenophobic")
    Decision.objects.create(study=study, post=posts[0], reviewer=reviewer, value="xenophobic", reason="zebra")
    refresh_states(posts[:1])
    return posts


def test_a_default_bundle_has_labels_but_no_text_notes_or_names(study, posts):
    release = make(study)
    files = files_of(release)
    for secret in (b"zebra", b"Expert 1", b"Expert 2", b"Reviewer", b"expert1"):
        assert not [name for name, content in files.items() if secret in content]
    first, _, last = posts_of(release)
    assert (first["id"], first["label"], first["date"]) == (LONG_ID, "xenophobic", "2026-03-01")
    assert [(entry["discipline"], entry["role"]) for entry in first["labels"]] == [
        ("psychology", "expert"),
        ("sociology", "expert"),
        ("international relations", "reviewer"),
    ]
    assert (last["id"], last["post_number"]) == (None, posts[2].id)
    assert json.loads(files["agreement.json"])["alpha"] == 1
    statement = files["DATA_STATEMENT.md"].decode()
    assert "3 posts. Labelled: 2, of which xenophobic: 1." in statement
    assert "| sociology | expert | 2 |" in statement
    assert "- Licence: **TO WRITE**" in statement


def test_a_release_is_frozen_and_its_checksums_hold(study, posts, expert):
    release = make(study, name="Paper")
    add_label(expert, posts[2], "unsure")
    assert hashlib.sha256(zip_of(release)).hexdigest() == release.bundles.get().sha256
    files = files_of(release)
    sums = {name: digest for digest, name in map(str.split, files["SHA256SUMS"].decode().splitlines())}
    assert sums == {name: hashlib.sha256(files[name]).hexdigest() for name in building.DATA_FILES}
    assert posts_of(release)[2]["labels"] == []
    with pytest.raises(Conflict, match="already a release"):
        make(study, name="paper")


def test_posts_keep_their_split_and_near_copies_share_it(study):
    texts = [f"Post {number}" for number in range(300)]
    add_posts(study, texts)
    before = [post["split"] for post in posts_of(make(study))]
    add_posts(study, [f"@someone {text.upper()}!" for text in texts])
    assert [post["split"] for post in posts_of(make(study))] == before + before
    assert 40 < before.count("test") < 80


@pytest.mark.parametrize("with_text", [False, True])
def test_croissant_validates_and_loads_the_data(study, posts, tmp_path, with_text):
    for name, content in files_of(make(study, with_text=with_text, licence="CC-BY-4.0"), with_text).items():
        (tmp_path / name).write_bytes(content)
    dataset = mlcroissant.Dataset(tmp_path / "croissant.json")
    assert not dataset.metadata.ctx.issues.errors
    assert [record["posts/id"] for record in dataset.records("posts")] == [LONG_ID.encode(), None, None]
    assert len(list(dataset.records("labels"))) == 5
    if with_text:
        assert next(iter(dataset.records("texts")))["texts/text"] == b"zebra one"


def test_erasing_a_post_deletes_only_the_files_that_hold_its_text(study, posts, admin):
    whole = make(study, with_text=True)
    labelled = make(study, with_text=True, labelled_only=True)
    erase_post(study=study, by=admin, post=posts[2])
    with pytest.raises(Refused, match="withdrawn"):
        zip_of(whole, with_text=True)
    assert (len(posts_of(whole)), len(posts_of(labelled)), StoredFile.objects.count()) == (3, 2, 3)
    assert b"three" not in files_of(make(study, with_text=True), with_text=True)["texts.jsonl"]
    assert "has since been erased" in client_of(admin).get(f"/studies/{study.id}/releases/").text


def test_a_post_erased_during_the_build_stops_a_release_with_text(study, posts, monkeypatch):
    publish = building.publish

    def erase_first(*arguments):
        erase_post(study=study, by=None, post=posts[0])
        publish(*arguments)

    monkeypatch.setattr(building, "publish", erase_first)
    runner.run(start_release(study=study, by=None, with_text=True).id)
    assert "erased meanwhile" in Job.objects.get(kind="release").error
    assert (Release.objects.count(), StoredFile.objects.count()) == (0, 0)


def test_a_job_that_runs_twice_makes_one_release(study, posts):
    release = make(study)
    Job.objects.update(state="queued")
    runner.run(release.job_id)
    assert (Job.objects.get(kind="release").state, StoredFile.objects.count()) == ("done", 1)


def test_two_releases_are_compared_by_page_and_api(study, posts, admin, expert, reviewer):
    old = make(study)
    Decision.objects.create(study=study, post=posts[0], reviewer=reviewer, value="non-xenophobic")
    refresh_states(posts[:1])
    add_label(expert, posts[1], "unsure")
    add_label(expert, posts[2], "xenophobic")
    new = make(study)
    client = client_of(admin)
    changes = client.get(f"/api/studies/{study.id}/releases/{new.id}/changes-since/{old.id}/").json()[
        "results"
    ]
    assert [(change["kind"], change["new_status"]) for change in changes] == [
        ("label changed", "final"),
        ("label lost", "disputed"),
        ("newly labelled", "provisional"),
    ]
    page = client.get(f"/studies/{study.id}/releases/compare/", {"old": old.id, "new": new.id}).text
    assert "From v1 to v2" in page
    assert "zebra three" in page


def test_releases_are_made_and_fetched_by_admins_only(study, posts, admin, reviewer):
    client = client_of(admin)
    path = f"/studies/{study.id}/releases/"
    client.post(path, {"name": "By page"})
    assert client.post(f"/api{path}", {"with_text": True}, "application/json").status_code == 202
    for job in Job.objects.order_by("id"):
        runner.run(job.id)
    newest, oldest = client.get(f"/api{path}").json()["results"]
    bundle = f"{path}{newest['id']}/bundle/"
    for address in (bundle, f"/api{bundle}"):
        assert hashlib.sha256(client.get(address).getvalue()).hexdigest() == newest["bundles"][0]["sha256"]
        assert client_of(reviewer).get(address).status_code == 403
    assert client.get(f"/api{path}{oldest['id']}/bundle/?with_text=true").status_code == 400
    assert client_of(join(create_study(name="Other"), "Outsider", "admin")).get(bundle).status_code == 404


def test_the_lists_queries_do_not_grow_with_the_releases(study, posts, admin, django_assert_num_queries):
    client = client_of(admin)
    for _ in range(3):
        make(study, with_text=True)
    with django_assert_num_queries(6):
        client.get(f"/api/studies/{study.id}/releases/")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("RT @Ana_1: hi .@bo, @cy@a.invalid and @di.bsky.social.", "RT @user: hi .@user, @user and @user."),
        ("Write to a.b+c@mail.example.org. Or u/some-one", "Write to [email]. Or u/user"),
        ("+52 55 1234 5678, (555) 123-4567 or 612345678.", "[phone], [phone] or [phone]."),
        ("Tel:020 7946 0958; 06.12.34.56.78; 555.123.4567", "Tel:[phone]; [phone]; [phone]"),
        (
            "https://x.com/ana/status/1294030472 a.invalid/@ana/1",
            "https://x.com/user/status/1294030472 a.invalid/@user/1",
        ),
        (
            "1,000,000 or 2.500.000 or 3000000 came in 1939-1945, on 2024-03-01 10:30, @ 5 for 3.14159265",
            None,
        ),
        ("https://news.invalid/2024/03/12345678", None),
    ],
)
def test_what_leads_to_a_person_is_masked_and_other_numbers_stay(text, masked):
    assert masked_text(text) == (masked or text)


def test_a_release_masks_by_default_and_has_only_the_ticked_fields(study, admin):
    [post] = add_posts(study, ["@ana call 612 345 678"])
    address = "https://a.invalid/users/ana/statuses/17"
    fields = {"place": "north", "author": "ana", "to": "@ana"}
    Post.objects.filter(id=post.id).update(source_id=address, context="by @ana", fields=fields)
    study.field_names = list(fields)
    study.save()
    assert posts_of(make(study))[0]["fields"] == {}
    files = files_of(make(study, with_text=True, fields=["place", "to"]), with_text=True)
    assert not [name for name, content in files.items() if re.search(rb"\bana\b", content)]
    assert json.loads(files["texts.jsonl"]) == {
        "post_number": post.id,
        "text": "@user call [phone]",
        "context": "by @user",
    }
    assert next(csv.DictReader(files["posts.csv"].decode().splitlines()))["field:place"] == "north"
    unmasked = make(study, with_text=True, unmasked=True)
    assert posts_of(unmasked)[0]["id"] == address
    assert json.loads(files_of(unmasked, with_text=True)["texts.jsonl"])["text"] == post.text
    with pytest.raises(Refused, match="no field “plaec”"):
        make(study, fields=["plaec"])


def test_a_release_has_the_codebook_and_chosen_options_but_no_free_text(study, expert, tmp_path):
    options = [{"name": "Muslims", "examples": ["zebra"]}, "Roma"]
    questions = [{"name": "against whom", "text": "Who?", "kind": "multiple", "options": options}]
    set_codebook(
        study=study,
        by=None,
        definition={"questions": [*questions, {"name": "why", "text": "Why?", "kind": "text"}]},
    )
    study.refresh_from_db()
    [post] = add_posts(study, 1)
    answers = codebook_of(study).by_id({"against whom": ["Muslims", "Roma"], "why": "zebra"})
    add_label(expert, post, "xenophobic", answers=answers)
    release = make(study, licence="cc by 4.0", creator="A team", url="https://a.invalid/data")
    files = files_of(release)
    assert not [name for name, content in files.items() if b"zebra" in content]
    assert json.loads(files["codebook.json"])["questions"][0]["options"] == ["Muslims", "Roma"]
    assert posts_of(release)[0]["labels"][0]["answers"] == {"against whom": ["Muslims", "Roma"]}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    dataset = mlcroissant.Dataset(tmp_path / "croissant.json")
    assert b"Muslims|Roma" in next(iter(dataset.records("labels"))).values()
    described = json.loads(files["croissant.json"])
    assert (described["url"], described["creator"]["name"]) == ("https://a.invalid/data", "A team")
    assert described["license"] == "https://spdx.org/licenses/CC-BY-4.0.html"


def test_no_release_is_empty_or_points_outside_itself_and_one_can_be_deleted(study, admin, expert):
    original, copy, other = add_posts(study, ["Same", "SAME again", "Other"])
    Post.objects.filter(id=copy.id).update(same_as=original, status="duplicate")
    with pytest.raises(Refused, match="would be empty"):
        make(study, labelled_only=True)
    add_label(expert, other, "unsure")
    assert [post["post_number"] for post in posts_of(make(study, labelled_only=True))] == [other.id]
    assert posts_of(make(study))[1]["duplicate_of"] == original.id
    some = make(study, with_text=True, posts=PostFilter(q="again"))
    assert [post["duplicate_of"] for post in posts_of(some)] == [None]
    client, path = client_of(admin), f"/studies/{study.id}/releases/"
    assert "Deleted the release" in client.post(f"{path}{some.id}/delete/", follow=True).text
    assert client.delete(f"/api{path}{study.releases.first().id}/").status_code == 204
    assert (Release.objects.count(), StoredFile.objects.count()) == (1, 1)


def test_a_release_says_how_each_post_was_drawn(study, admin, expert):
    add_posts(study, 8)
    hand_out(admin, expert, posts=2, post_filter=PostFilter(q="post"))
    release = make(study)
    drawn = [post for post in posts_of(release) if post["round"]]
    assert [(post["round"], post["rule"], post["probability"]) for post in drawn] == [(1, "random", 0.25)] * 2
    [entry] = json.loads(files_of(release)["rounds.json"])
    assert (entry["drawn_from"], entry["pool_size"]) == ("matching “post”", 8)
    assert [draw["post_number"] for draw in entry["draws"]] == [post["post_number"] for post in drawn]
