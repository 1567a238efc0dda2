import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotation.errors import Conflict, Refused
from annotation.labelling.history import own_labels
from annotation.labelling.queue import next_posts
from annotation.review.actions import decide
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out


@pytest.fixture
def post(admin, expert, peer):
    [post] = add_posts(admin.study, ["Words to label"])
    hand_out(admin, expert, peer)
    return post


def at_once(*calls):
    def call_and_close(call):
        try:
            return call()
        except Conflict as conflict:
            return conflict
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(call_and_close, calls))


def test_a_label_records_how_it_was_made(expert, post):
    label = answer(expert, post, "xenophobic", seconds=2.5, note="Irony?", marks=[[0, 5]])
    label.refresh_from_db()
    assert (label.seconds, label.note, label.marks) == (2.5, "Irony?", [[0, 5]])
    assert (label.guidelines_version, label.model_visible) == (1, False)


def test_a_label_sent_many_times_at_once_is_saved_once(transactional_db, expert, post):
    key = uuid.uuid4()
    labels = at_once(*[lambda: answer(expert, post, "xenophobic", key=key)] * 6)
    assert {label.id for label in labels} == {post.labels.get().id}


def test_two_tabs_cannot_label_a_post_twice(transactional_db, expert, post):
    results = at_once(*[lambda: answer(expert, post, "xenophobic")] * 6)
    assert sum(isinstance(result, Conflict) for result in results) == 5
    assert post.labels.count() == 1


def test_experts_who_disagree_at_the_same_moment_make_a_dispute(transactional_db, expert, peer, post):
    at_once(lambda: answer(expert, post, "xenophobic"), lambda: answer(peer, post, "non-xenophobic"))
    post.refresh_from_db()
    assert (post.status, post.revision) == ("disputed", 2)


def test_undo_adds_a_row_and_brings_the_post_back(expert, post):
    answer(expert, post, "undo", replaces=answer(expert, post, "xenophobic").key)
    assert (post.status, post.labels.count()) == ("unlabelled", 2)
    assert [queued["id"] for queued in next_posts(expert, 5)] == [post.id]


def test_a_change_after_the_explanation_is_not_blind(expert, post):
    add_opinions(expert.study, {post: 0.9})
    first = answer(expert, post, "non-xenophobic")
    client_of(expert).get(f"/studies/{expert.study_id}/posts/{post.id}/explanation/")
    second = answer(expert, post, "xenophobic", replaces=first.key)
    assert (first.model_visible, second.model_visible) == (False, True)


def test_the_explanation_comes_only_after_a_label(expert, post):
    add_opinions(expert.study, {post: 0.9})
    url = f"/studies/{expert.study_id}/posts/{post.id}/explanation/"
    client = client_of(expert)
    assert client.get(url).status_code == 404
    answer(expert, post, "skip")
    assert client.get(url).status_code == 404
    assert "telling word" not in client.get(f"/studies/{expert.study_id}/my-labels/").text
    answer(expert, post, "unsure")
    assert "11% of xenophobic posts, 0.2% of others" in client.get(url).text
    assert "telling word" in client.get(f"/studies/{expert.study_id}/my-labels/").text


def test_an_assisted_batch_explains_first_and_says_so(admin, expert):
    [post] = add_posts(admin.study, 1)
    add_opinions(admin.study, {post: 0.9})
    hand_out(admin, expert, assisted=True)
    assert (
        client_of(expert).get(f"/api/studies/{admin.study_id}/posts/{post.id}/explanation/").json()["score"]
        == 0.9
    )
    assert answer(expert, post, "xenophobic").model_visible


def test_only_posts_in_ones_own_batches_can_be_labelled(expert):
    [post] = add_posts(expert.study, 1)
    with pytest.raises(Refused, match="not in any of your batches"):
        answer(expert, post, "xenophobic")


def test_a_label_left_by_someone_else_in_the_browser_is_not_taken(expert, peer, post):
    label = {"post": post.id, "value": "xenophobic", "rater": expert.id}
    sent = client_of(peer).post(f"/api/studies/{peer.study_id}/labels/", label, "application/json")
    assert (sent.status_code, post.labels.count()) == (403, 0)


def test_the_daily_cap_stops_the_queue_but_refuses_no_label(admin, expert):
    posts = add_posts(admin.study, 4)
    hand_out(admin, expert)
    admin.study.daily_cap = 2
    assert len(next_posts(expert, 10)) == 2
    for post in posts[:3]:
        answer(expert, post, "non-xenophobic")
    assert (next_posts(expert, 10), expert.labels.count()) == ([], 3)


def test_an_expert_sees_what_was_overturned_and_why(expert, peer, reviewer, post):
    answer(expert, post, "xenophobic")
    answer(peer, post, "non-xenophobic")
    decide(reviewer=reviewer, post_id=post.id, value="non-xenophobic", revision=2, reason="It quotes a view")
    assert [label.decided_why for label in own_labels(expert, "overturned")] == ["It quotes a view"]
    assert not own_labels(peer, "overturned")


def test_a_label_can_be_changed_from_the_history(expert, post):
    label = answer(expert, post, "xenophobic", note="Kept")
    client_of(expert).post(f"/studies/{expert.study_id}/my-labels/{label.id}/", {"value": "unsure"})
    assert list(post.labels.order_by("id").values_list("value", "note")) == [
        ("xenophobic", "Kept"),
        ("unsure", "Kept"),
    ]
