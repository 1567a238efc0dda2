import logging
from datetime import timedelta

import pytest
from django.core import serializers
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from annotation.collecting import running
from annotation.collecting.actions import save_collection, start_collection, start_due_collections
from annotation.collecting.budget import next_request
from annotation.collecting.queries import queries_of
from annotation.erasing.actions import start_erasing
from annotation.errors import Refused
from annotation.jobs import queue
from annotation.models import CollectedPost, Collection, Event, Job, Post, Search
from annotation.sql import run_sql
from tests.collecting.services import HANG_UP, TOKEN
from tests.collecting.steps import collect, define, work_on
from tests.support.cast import client_of


@pytest.fixture
def collection(study, x):
    x.publish("migrant", 400)
    return define(study, "x", token=TOKEN, cap=250, neutral_keywords=[])


def test_a_run_fills_its_cap_and_neutral_posts_keep_to_their_share(study, x):
    x.publish("migrant", 300)
    x.publish("food", 300)
    job = collect(define(study, "x", token=TOKEN, cap=255))
    assert job.result["summary"] == "Fetched 255 posts and added 255 to the study. That cost at most $1.28."
    assert len(x.charged) == Post.objects.filter(platform="x", language="en").count() == 255
    assert Post.objects.filter(text__startswith="food").count() == 51
    assert x.requests[0]["query"] == (
        '("sports" OR "food" OR "travel" OR "love" OR "money") -is:retweet lang:en place_country:US'
    )
    assert not CollectedPost.objects.exists()


@given(st.integers(10, 700), st.integers(0, 90), st.lists(st.booleans(), max_size=4), st.randoms())
def test_no_request_can_pass_the_cap(cap, percent, neutral, random):
    collection = Collection(source="x", cap=cap, neutral_percent=percent)
    searches = [Search(neutral=flag) for flag in [False, *neutral]]
    full_pages = random.random() < 0.5
    while request := next_request(collection, searches, 0):
        search, size = request
        assert 10 <= size <= min(100, cap - sum(search.fetched for search in searches))
        search.fetched += size if full_pages else random.randint(1, size)
    assert cap - sum(search.fetched for search in searches) < (1 if full_pages else 10)
    assert sum(search.fetched for search in searches if search.neutral) <= cap * percent / 100


def test_a_raised_cap_reaches_older_and_newer_posts_and_pays_for_none_twice(collection, x):
    collect(collection)
    assert collect(collection).result["fetched"] == 0
    x.publish("migrant", 20)
    save_collection(collection=collection, by=None, cap=1000)
    assert collect(collection).result["added"] == 170
    x.publish("migrant", 3)
    assert collect(collection).result["fetched"] == 3
    assert len(x.charged) == len(set(x.charged)) == 423


def test_the_token_is_encrypted_and_another_secret_key_asks_for_it_again(collection, settings):
    [(stored,)] = run_sql("SELECT token FROM annotation_collection")
    assert TOKEN not in stored
    assert Collection.objects.get().token == TOKEN
    settings.SECRET_KEY = "another"
    with pytest.raises(Refused, match="has no token"):
        start_collection(collection=collection, by=None)


def test_a_token_that_was_stored_in_clear_is_encrypted_on_upgrade(collection):
    run_sql("UPDATE annotation_collection SET token = %s", TOKEN)
    loader = MigrationLoader(None)
    [migration] = [found for (_, name), found in loader.disk_migrations.items() if "encrypted_tokens" in name]
    migration.operations[0].code(loader.project_state(migration.dependencies).apps, None)
    assert TOKEN not in run_sql("SELECT token FROM annotation_collection")[0][0]
    assert Collection.objects.get().token == TOKEN


def test_many_keywords_are_split_into_queries_that_fit():
    keywords = [f"keyword number {number}" for number in range(80)] + ['x" OR from:me', "#tag"]
    queries = [query for query, _ in queries_of(Collection(source="x", topical_keywords=keywords))]
    assert len(queries) > 1
    assert max(map(len, queries)) <= 512
    assert queries[-1].endswith('"keyword number 79" OR "x OR from:me" OR #tag) -is:retweet')


def test_long_posts_are_whole_and_entities_are_decoded_once(study, x):
    x.publish("migrant", 1, text="migrant &amp;amp; more")
    x.publish("migrant", 1, note_tweet={"text": "The whole &lt;note&gt;"})
    x.publish("migrant", 1, note_post={"text": "The newer note"})
    collect(define(study, "x", token=TOKEN))
    assert {post.text for post in Post.objects.all()} == {
        "migrant &amp; more",
        "The whole <note>",
        "The newer note",
    }


def test_an_answer_with_data_and_errors_is_used(collection, x):
    x.faults[1] = (200, {"data": x.posts[:1], "errors": [{"title": "Not Found"}], "meta": {}}, {})
    assert collect(collection).result["added"] == 1


def test_a_rate_limit_puts_the_job_aside_and_nothing_is_paid_twice(collection, x):
    x.faults[2] = x.rate_limit(600)
    job = work_on(start_collection(collection=collection, by=None))
    assert (job.state, CollectedPost.objects.count()) == ("queued", 100)
    assert timedelta(minutes=9) < job.run_after - timezone.now() < timedelta(minutes=11)
    assert work_on(job).result["added"] == len(x.charged) == len(set(x.charged)) == 250


@pytest.mark.parametrize("step", ["next_request", "save_page", "store", "summarise"])
def test_a_crash_at_any_step_never_passes_the_cap(collection, x, monkeypatch, step):
    original = getattr(running, step)

    def crash_once_paid(*arguments, **options):
        if not x.charged:
            return original(*arguments, **options)
        monkeypatch.setattr(running, step, original)
        if step == "store":
            original(*arguments, **options)
        raise SystemExit

    monkeypatch.setattr(running, step, crash_once_paid)
    job = start_collection(collection=collection, by=None)
    with pytest.raises(SystemExit):
        work_on(job)
    # Only a page that was never saved is fetched again.
    kept = 150 if step == "save_page" else 250
    assert work_on(job).result["added"] == Post.objects.count() == kept
    assert len(x.charged) == 250


def test_a_lost_answer_counts_against_the_cap(collection, x):
    x.faults[2] = HANG_UP
    assert "up to 100 more were lost" in collect(collection).result["summary"]
    assert len(x.charged) == 250


def test_an_outage_is_tried_again_and_then_explained(collection, x):
    x.faults = dict.fromkeys(range(1, 5), (503, b"<html>Down</html>", {}))
    assert "fault of its own (error 503). That happened 4 times" in collect(collection).error
    assert collect(collection).result["added"] == 250


@pytest.mark.parametrize(
    ("fault", "explanation"),
    [
        ((402, {"title": "CreditsDepleted"}, {}), "balance is empty"),
        ((429, {"title": "UsageCapExceeded"}, {"x-rate-limit-reset": 1}), "usage cap"),
        ((403, {"title": "Client Forbidden"}, {}), "does not let this token search"),
        ((400, {"errors": [{"message": "Bad operator"}]}, {}), "Bad operator"),
    ],
)
def test_a_refusal_keeps_what_was_paid_for_and_the_run_can_go_on(collection, x, fault, explanation):
    x.faults[2] = fault
    error = collect(collection).error
    assert explanation in error
    assert "The 100 new posts fetched so far went into the study" in error
    assert collect(collection).result["added"] == len(x.charged) == len(set(x.charged)) == 250


def test_pages_of_a_cancelled_run_are_kept_and_can_be_erased(collection, x):
    x.faults[2] = x.rate_limit(600)
    queue.cancel(work_on(start_collection(collection=collection, by=None)))
    erasing = work_on(start_erasing(study=collection.study, by=None, source_ids=x.charged[:1]))
    assert erasing.result["summary"] == "Erased the text of 1 post."
    save_collection(collection=collection, by=None, topical_keywords=["other"])
    assert collect(collection).result["added"] == 100
    assert [(post.source_id, post.text) for post in Post.objects.filter(erased=True)] == [(x.charged[0], "")]


def test_a_later_run_pays_only_for_newer_posts(collection, x):
    collect(collection)
    assert collect(collection).result["fetched"] == 0
    x.publish("migrant", 7)
    assert collect(collection).result["fetched"] == 7


def test_a_since_id_that_x_would_refuse_is_not_sent(study, x):
    x.publish("migrant", 5)
    collection = define(study, "x", token=TOKEN)
    collect(collection)
    Search.objects.update(newest_at=timezone.now() - timedelta(days=8))
    for post in x.posts:
        post["created_at"] = "2020-01-01T00:00:00.000Z"
    x.publish("migrant", 3)
    assert collect(collection).result["fetched"] == 3


def test_a_weekly_collection_waits_for_its_first_start_and_makes_up_no_weeks(collection):
    save_collection(collection=collection, by=None, weekly=True)
    start_due_collections()
    assert not Job.objects.exists()
    collect(collection)
    start_due_collections()
    assert Job.objects.count() == 1
    Collection.objects.update(next_run_at=timezone.now() - timedelta(days=15))
    start_due_collections()
    start_due_collections()
    assert Job.objects.count() == 2
    assert (Collection.objects.get().next_run_at - timezone.now()).days == 5


def test_a_restored_collection_asks_for_its_token_and_goes_on_with_it(collection, admin, x):
    job = start_collection(collection=collection, by=admin)
    Collection.objects.update(token="")
    assert "Enter the bearer token" in work_on(job).error
    assert not x.requests
    page = client_of(admin).get(f"/studies/{admin.study_id}/collections/{collection.id}/")
    assert "Backups leave it out" in page.text
    save_collection(collection=collection, by=admin, token=TOKEN)
    assert collect(collection).result["added"]


def test_tokens_show_nowhere(collection, admin, x, caplog):
    caplog.set_level(logging.DEBUG)
    client = client_of(admin)
    page = f"/studies/{admin.study_id}/collections/{collection.id}/"
    x.faults[2] = (400, {"detail": f"Bad request from {TOKEN}"}, {})
    collect(collection)
    save_collection(collection=collection, by=admin, token="wrong-secret")
    assert "did not accept the token" in collect(collection).error
    seen = [
        caplog.text,
        serializers.serialize("json", [*Job.objects.all(), *Event.objects.all()]),
        *(client.get(path).text for path in (page, f"{page}edit/", f"/api{page}")),
        client.post(f"{page}edit/", {"token": "typed-secret"}).text,
        client.patch(f"/api{page}", {"token": "a secret\nbroken"}, "application/json").text,
    ]
    assert "Making API request" in caplog.text
    assert not [text for text in seen if "secret" in text]
