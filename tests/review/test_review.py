import pytest

from annotation.errors import Conflict, Refused
from annotation.posts.history import history_of
from annotation.review.actions import decide
from annotation.review.queues import posts_to_review
from tests.support.cast import add_label, add_opinions, add_posts, answer, client_of, hand_out, join

X, N = "xenophobic", "non-xenophobic"


@pytest.fixture
def flagged(study, expert):
    [post] = add_posts(study, 1)
    add_label(expert, post, X)
    return post


def settle(reviewer, post, value, **fields):
    decide(reviewer=reviewer, post_id=post.id, value=value, revision=post.revision, **fields)
    post.refresh_from_db()


def test_each_queue_holds_its_own_posts(study, expert, peer, reviewer, flagged):
    disputed, plain, doubted = add_posts(study, 3)
    for post in (disputed, plain, doubted):
        add_label(expert, post, N)
    add_label(peer, disputed, X)
    add_opinions(study, {plain: 0.01, doubted: 0.8, flagged: 0.9})
    assert list(posts_to_review(reviewer, "second-pass")) == [flagged]
    assert list(posts_to_review(reviewer, "disputes")) == [disputed]
    assert list(posts_to_review(reviewer, "misses")) == [doubted, plain]
    settle(reviewer, doubted, N)
    assert list(posts_to_review(reviewer, "misses")) == [plain]


def test_confirming_needs_no_reason(reviewer, flagged):
    settle(reviewer, flagged, X)
    assert (flagged.status, flagged.label) == ("final", X)


def test_overturning_needs_a_reason_and_keeps_the_label(reviewer, flagged):
    with pytest.raises(Refused, match="Give a reason"):
        settle(reviewer, flagged, N, reason="  ")
    settle(reviewer, flagged, N, reason="A news report")
    assert flagged.label == N
    assert [(step.kind, step.value) for step in history_of(reviewer, flagged)] == [
        ("label", X),
        ("decision", N),
    ]


def test_a_decision_on_a_post_that_changed_is_refused(reviewer, peer, flagged):
    seen = flagged.revision
    add_label(peer, flagged, N)
    with pytest.raises(Conflict):
        decide(reviewer=reviewer, post_id=flagged.id, value=X, revision=seen, reason="Hostile")


def test_a_later_label_that_contradicts_reopens_the_review(reviewer, peer, flagged):
    settle(reviewer, flagged, X)
    add_label(peer, flagged, N)
    assert list(posts_to_review(reviewer, "disputes")) == [flagged]


def test_nobody_reviews_their_own_label_unless_the_study_allows_it(study, flagged):
    both = join(study, "Both", "expert", "reviewer")
    add_label(both, flagged, X)
    assert not posts_to_review(both, "second-pass")
    with pytest.raises(Refused, match="another reviewer"):
        settle(both, flagged, X)
    study.allow_self_review = True
    settle(both, flagged, X)
    assert flagged.reviewed


def test_a_reviewer_who_has_yet_to_label_a_post_stays_blind(study, admin, expert):
    both = join(study, "Both", "expert", "reviewer")
    [post] = add_posts(study, 1)
    hand_out(admin, expert, both)
    answer(expert, post, X, note="A peer's note")
    client = client_of(both)
    assert not posts_to_review(both, "second-pass")
    assert "peer&#x27;s note" not in client.get(f"/studies/{study.id}/posts/{post.id}/").text
    assert post.text not in client.get(f"/studies/{study.id}/review/disputes/cards/?post={post.id}").text
    assert client.get(f"/api/studies/{study.id}/posts/{post.id}/").status_code == 404


def test_the_posts_page_takes_comments_and_decisions(study, reviewer, flagged):
    client, url = client_of(reviewer), f"/studies/{study.id}/posts/{flagged.id}/"
    client.post(url, {"text": "<b>Is it irony?</b>"})
    client.post(url, {"value": N, "reason": "It is", "revision": flagged.revision})
    shown = client.get(url).text
    assert "&lt;b&gt;Is it irony?" in shown
    assert "decided in review" in shown


def test_a_decision_records_whether_the_model_had_an_opinion(study, reviewer, flagged):
    settle(reviewer, flagged, X)
    add_opinions(study, {flagged: 0.9})
    settle(reviewer, flagged, X)
    assert [decision.model_visible for decision in flagged.decisions.order_by("id")] == [False, True]


def test_overturning_an_earlier_decision_needs_a_reason(reviewer, flagged):
    settle(reviewer, flagged, N, reason="A news report")
    with pytest.raises(Refused, match="Give a reason"):
        settle(reviewer, flagged, X)
