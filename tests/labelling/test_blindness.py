import pytest
from django.urls import reverse

from annotation.jobs.worker import run_to_end
from annotation.labelling.history import own_labels
from annotation.models import Post
from annotation.posts.copies import link_copies
from annotation.releases.actions import start_release
from annotation.review.actions import decide
from annotation.review.queues import posts_to_review
from annotation.studies.actions import revise_guidelines
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out, join

X, N = "xenophobic", "non-xenophobic"


@pytest.fixture
def both(study):
    return join(study, "Expert 3", "expert", "reviewer", "admin")


@pytest.fixture
def post(study, admin, peer, both):
    [post] = add_posts(study, ["Words to label"])
    hand_out(admin, both, peer)
    return post


def get(member, name, *arguments, **query):
    return client_of(member).get(reverse(name, args=[member.study_id, *arguments]), query)


@pytest.mark.parametrize(
    "route", ["post", "api-post", "api-post-history", "posts", "api-posts", "api-export", None]
)
def test_a_label_is_not_blind_once_its_giver_has_skipped_and_looked(both, peer, post, route):
    answer(peer, post, X)
    answer(both, post, "skip")
    if route:
        assert get(both, route, *[post.id] * ("post" in route.split("-"))).getvalue()
    assert answer(both, post, X).model_visible == bool(route)


def test_a_near_copy_does_not_give_away_a_waiting_posts_label(both, peer, post):
    [copy] = add_posts(both.study, ["words to label"])
    link_copies([(copy.id, post.id)])
    answer(peer, post, X)
    assert Post.objects.get(id=copy.id).label == X
    assert get(both, "api-posts").json()["results"] == []
    assert X.encode() not in get(both, "api-export", format="jsonl").getvalue()


def test_a_release_is_refused_although_the_peer_has_since_taken_their_label_back(admin, both, peer, post):
    label = answer(peer, post, X)
    run_to_end(start_release(study=admin.study, by=admin))
    answer(peer, post, "undo", replaces=label.key)
    release = admin.study.releases.get()
    assert get(admin, "api-release-bundle", release.id).status_code == 200
    assert "yet to label" in get(both, "api-release-bundle", release.id).json()["detail"]


def test_names_and_the_model_can_be_hidden_from_reviewers(study, reviewer, peer, post):
    add_opinions(study, {post: 0.9})
    answer(peer, post, X)

    def shown():
        pages = [
            get(reviewer, name, post.id).text
            for name in ("post", "api-post", "api-post-history", "api-explanation")
        ]
        everything = "".join([*pages, get(reviewer, "review-queue", "second-pass").text])
        return peer.name in everything, "telling word" in everything

    assert shown() == (True, True)
    study.hide_raters_in_review = study.hide_model_in_review = True
    study.save()
    assert shown() == (False, False)
    assert not decide(reviewer=reviewer, post_id=post.id, value=X, revision=post.revision).model_visible
    assert shown() == (False, True)


@pytest.mark.parametrize("route", ["posts", "api-posts", "api-post-count", "findings", "api-findings"])
def test_a_search_does_not_tell_a_reviewer_what_is_hidden(study, reviewer, peer, post, route):
    add_opinions(study, {post: 0.9})
    answer(peer, post, X)
    searches = [{"expert": peer.id}, {"batch": 1}, {"min_score": 0.5}, {"pattern": 0}]
    searches += [{"sort": "highest"}] * route.endswith("posts")

    def refused():
        return ["This study hides" in get(reviewer, route, **search).text for search in searches]

    assert not any(refused())
    study.hide_raters_in_review = study.hide_model_in_review = True
    study.save()
    assert all(refused())
    assert post.text not in get(reviewer, route, expert=peer.id).text


def test_a_label_after_the_decision_is_not_overturned_and_its_dispute_waits_for_a_reviewer(
    reviewer, both, peer, post
):
    answer(peer, post, X)
    decide(reviewer=reviewer, post_id=post.id, value=X, revision=post.revision)
    late = answer(both, post, N)
    assert own_labels(both).get().decided is None
    answer(both, post, X, replaces=late.key)
    assert list(posts_to_review(reviewer, "disputes")) == [post]


def test_a_slip_after_the_decision_reopens_nothing(reviewer, both, peer, post):
    answer(peer, post, X)
    decide(reviewer=reviewer, post_id=post.id, value=X, revision=post.revision)
    answer(both, post, "undo", replaces=answer(both, post, N).key)
    assert post.status == "final"


def test_a_note_on_a_skipped_post_reaches_the_reviewer(reviewer, both, peer, post):
    answer(both, post, "skip")
    assert not posts_to_review(reviewer, "notes")
    answer(peer, post, "skip", note="Not in English")
    assert "Skipped with a note" in get(reviewer, "review-queue", "disputes").text
    assert "Not in English" in get(reviewer, "review-queue", "notes").text


def test_a_label_records_only_guidelines_that_its_giver_was_shown(admin, peer, post):
    first = answer(peer, post, X)
    revise_guidelines(by=admin, text="New", based_on=1)
    peer.study.refresh_from_db()
    assert answer(peer, post, N, replaces=first.key).guidelines_version == 1
    assert "The guidelines have changed</h1>" in get(peer, "label").text
