"""A page asks the database the same number of times, however many rows it shows."""

import pytest
from django.urls import reverse

from annotation.models import Post, Suggestion
from annotation.review.actions import add_comment, decide
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out

SIZES = (1, 4)


@pytest.fixture
def grow(study, admin, reviewer, expert, peer):
    """Adds this many posts to every list and queue, each in batches of its own."""

    def add(count):
        for _ in range(count):
            disputed, provisional, final, overturned, _pending = add_posts(study, 5)
            hand_out(admin, expert, peer)
            for rater, opinion in ((expert, "xenophobic"), (peer, "unsure")):
                answer(rater, disputed, opinion)
                answer(rater, provisional, "xenophobic")
                answer(rater, final, "non-xenophobic")
                answer(rater, overturned, "xenophobic")
            decide(
                reviewer=reviewer,
                post_id=overturned.id,
                value="non-xenophobic",
                revision=overturned.revision,
                reason="A quotation",
            )
            add_comment(author=reviewer, post=disputed, text="A hard one")
        # The batch form shows only while some post is free.
        add_posts(study, 1)
        add_opinions(study, dict.fromkeys(Post.objects.all(), 0.6))
        Suggestion.objects.update(similar=[overturned.id])

    return add


@pytest.mark.parametrize(
    ("role", "route", "arguments", "queries"),
    [
        ("expert", "label", [], 6),
        ("expert", "api-queue", [], 5),
        ("expert", "my-labels", [], 9),
        ("expert", "api-labels", [], 5),
        ("reviewer", "review-queue", ["disputes"], 18),
        ("reviewer", "review-queue", ["misses"], 18),
        ("reviewer", "review-cards", ["second-pass"], 11),
        ("reviewer", "api-review", ["disputes"], 11),
        ("admin", "posts", [], 15),
        ("admin", "api-posts", [], 9),
        ("admin", "batches", [], 6),
        ("admin", "api-batches", [], 4),
        ("admin", "batch-new", [], 26),
        ("admin", "log", [], 4),
        ("admin", "api-log", [], 4),
    ],
)
def test_a_pages_queries_do_not_grow_with_its_rows(
    request, study, grow, django_assert_num_queries, role, route, arguments, queries
):
    client = client_of(request.getfixturevalue(role))
    for size in SIZES:
        grow(size)
        with django_assert_num_queries(queries):
            assert client.get(reverse(route, args=[study.id, *arguments])).status_code == 200


def test_save_and_next_takes_a_fixed_number_of_queries(study, expert, grow, django_assert_num_queries):
    client = client_of(expert)
    for size in SIZES:
        grow(size + 1)
        label = {"post": expert.assignments.filter(state="pending").first().post_id, "value": "xenophobic"}
        with django_assert_num_queries(16):
            saved = client.post(reverse("api-labels", args=[study.id]), label, "application/json")
        assert saved.json()["next"]
