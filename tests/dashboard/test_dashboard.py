from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotation.batches.actions import create_batches
from annotation.batches.plan import Plan
from annotation.dashboard.pace import Pace
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Assignment, Batch, Decision, Post
from annotation.review import actions as review
from annotation.studies.actions import create_study, revise_guidelines
from tests.support.cast import add_label, add_posts, answer, client_of, join


def hand_out(expert, posts, state="pending", gold_label="", due=None):
    study = expert.study
    batch = Batch.objects.create(study=study, number=study.batches.count() + 1, expert=expert, due=due)
    Assignment.objects.bulk_create(
        Assignment(batch=batch, expert=expert, post=post, state=state, gold_label=gold_label)
        for post in posts
    )


def label_here(expert, post, value=XENOPHOBIC, days_ago=0, **fields):
    when = timezone.now() - timedelta(days=days_ago)
    add_label(expert, post, value, guidelines_version=1, created_at=when, **fields)


def decide(reviewer, post, value):
    Decision.objects.create(study=reviewer.study, post=post, reviewer=reviewer, value=value)


def figures(member):
    return client_of(member).get(reverse("api-overview", args=[member.study_id])).json()


def page(member):
    return client_of(member).get(reverse("dashboard", args=[member.study_id]))


def in_days(days):
    return timezone.localdate() + timedelta(days=days)


def test_the_checklist_moves_on_as_the_study_does(study, admin):
    assert page(admin).context["next_step"].title == "Import posts"
    posts = add_posts(study, 2)
    assert page(admin).context["next_step"].title == "Write the guidelines"
    revise_guidelines(by=admin, text="Our own rules.", based_on=1)
    assert page(admin).context["next_step"].title == "Invite people"
    expert = join(study, "Expert 1", "expert")
    assert page(admin).context["next_step"].title == "Make batches"
    hand_out(expert, posts)
    assert page(admin).context["next_step"].title == "Review"


def test_review_stays_the_next_step_while_posts_wait_for_it(study, admin, expert, reviewer):
    posts = add_posts(study, 2)
    for post in posts:
        add_label(expert, post, XENOPHOBIC)
    for post in Post.objects.all():
        assert page(admin).context["next_step"].title == "Review"
        review.decide(reviewer=reviewer, post_id=post.id, value=XENOPHOBIC, revision=post.revision)
    assert page(admin).context["next_step"].title == "Train a model"


def test_a_fully_labelled_file_leads_straight_to_training(study, admin):
    add_posts(study, 2, imported_label=XENOPHOBIC)
    shown = page(admin).context
    assert shown["next_step"].title == "Train a model"
    assert [step.title for step in shown["steps"] if step.done] == ["Import posts", "Measure"]


def test_the_share_is_an_estimate_or_is_not_given(study, admin, expert):
    add_posts(study, 30, imported_label=XENOPHOBIC)
    add_posts(study, 70)
    assert figures(admin)["posts"]["xenophobic_share"] is None
    assert "a plain count" in page(admin).text
    create_batches(by=admin, plan=Plan(experts=[expert], posts=20))
    for assignment in expert.assignments.all():
        answer(expert, assignment.post, NON_XENOPHOBIC)
    assert figures(admin)["posts"]["xenophobic_share"] == pytest.approx(0.3, abs=1e-6)
    assert "30.0%" in page(admin).text


def test_posts_are_counted_by_label_and_by_what_they_wait_for(study, admin, expert, peer):
    provisional, final, other_final, disputed, copy, _ = add_posts(study, 6)
    add_label(expert, provisional, XENOPHOBIC)
    add_label(expert, final, NON_XENOPHOBIC)
    add_label(expert, other_final, NON_XENOPHOBIC)
    add_label(expert, disputed, XENOPHOBIC)
    add_label(peer, disputed, NON_XENOPHOBIC)
    Post.objects.filter(id=copy.id).update(status="duplicate", same_as=provisional, label=XENOPHOBIC)
    add_posts(create_study(name="Other"), 3, imported_label=XENOPHOBIC)
    assert figures(admin)["posts"] == {
        "total": 6,
        "labelled": 4,
        "xenophobic": 1,
        "non_xenophobic": 2,
        "xenophobic_share": None,
        "xenophobic_interval": None,
        "provisional": 1,
        "disputed": 1,
        "backlog": 2,
        "duplicates": 1,
    }


def test_the_finish_follows_from_the_pace_since_the_work_began(study, admin, expert):
    posts = add_posts(study, 12)
    hand_out(expert, posts[:4], "labelled")
    hand_out(expert, posts[4:5], "skipped")
    hand_out(expert, posts[5:6], "withdrawn")
    hand_out(expert, posts[6:])
    for post, days_ago, seconds in zip(posts, [1, 1, 1, 0], [10, 20, 4000, None], strict=False):
        label_here(expert, post, days_ago=days_ago, seconds=seconds)
    label_here(expert, posts[4], "skip", seconds=1)
    found = figures(admin)
    for work in (found, found["experts"][0]):
        assert (work["progress"]["count"], work["progress"]["total"], work["pending"]) == (5, 11, 6)
        assert (work["labels_a_day"], work["seconds_a_label"]) == (2, 15)
        assert work["finish"] == in_days(3).isoformat()
    projection = page(admin).context["plots"][0].series[1]
    assert [labels for _, labels in projection.points] == [4, 6, 8, 10]


def test_old_and_imported_labels_set_no_pace(study, admin, expert):
    old, imported, waiting = add_posts(study, 3)
    label_here(expert, old, days_ago=30)
    add_label(expert, imported, XENOPHOBIC)
    hand_out(expert, [waiting])
    found = figures(admin)
    assert (found["labels_a_day"], found["finish"]) == (0, None)
    assert [day["labels_so_far"] for day in found["days"]] == [1] * 14
    assert "no recent labels" in page(admin).text


def test_a_very_slow_pace_does_not_run_off_the_calendar():
    pace = Pace(started_earlier=True)
    pace.by_day[timezone.localdate()] = 1
    assert pace.finish(1_000_000) == date.max


def test_gold_accuracy_counts_first_answers_and_never_skips(study, admin, expert, peer):
    right, corrected, skipped_first, skipped = posts = add_posts(study, 4, imported_label=XENOPHOBIC)
    hand_out(expert, posts, "labelled", gold_label=XENOPHOBIC)
    hand_out(peer, posts, "labelled")
    for post, values in [
        (right, [XENOPHOBIC]),
        (corrected, [NON_XENOPHOBIC, "undo", XENOPHOBIC]),
        (skipped_first, ["skip", "undo", XENOPHOBIC]),
        (skipped, ["skip"]),
    ]:
        for value in values:
            label_here(expert, post, value, gold=True)
    golds = [(row["gold"]["count"], row["gold"]["total"]) for row in figures(admin)["experts"]]
    assert golds == [(2, 3), (0, 0)]


def test_overturns_compare_the_current_label_with_the_latest_decision(study, admin, reviewer, expert):
    cases = [
        ([XENOPHOBIC], [NON_XENOPHOBIC]),
        ([XENOPHOBIC], [NON_XENOPHOBIC, XENOPHOBIC]),
        ([XENOPHOBIC, NON_XENOPHOBIC], [NON_XENOPHOBIC]),
        ([XENOPHOBIC, "skip"], [NON_XENOPHOBIC]),
        (["unsure"], [XENOPHOBIC]),
        ([XENOPHOBIC], []),
    ]
    for post, (labels, decisions) in zip(add_posts(study, len(cases)), cases, strict=True):
        for value in labels:
            label_here(expert, post, value)
        for value in decisions:
            decide(reviewer, post, value)
    overturned = figures(admin)["experts"][0]["overturned"]
    assert (overturned["count"], overturned["total"]) == (1, 3)


def test_only_unfinished_batches_past_their_date_are_overdue(study, admin, expert):
    posts = add_posts(study, 5)
    hand_out(expert, posts[:3], due=in_days(-1))
    Assignment.objects.filter(post=posts[0]).update(state="labelled")
    hand_out(expert, posts[3:4], "labelled", due=in_days(-1))
    hand_out(expert, posts[4:], due=in_days(0))
    assert [(batch["number"], batch["pending"]) for batch in figures(admin)["overdue"]] == [(1, 2)]
    assert "1 overdue batch" in page(admin).text


def test_experts_do_not_see_the_overview(study, reviewer, expert):
    assert page(reviewer).status_code == 200
    assert page(expert).status_code == 403
    assert client_of(expert).get(reverse("api-overview", args=[study.id])).status_code == 403


@pytest.mark.parametrize("experts", [1, 5])
def test_the_number_of_queries_is_fixed(study, admin, experts, django_assert_num_queries):
    posts = add_posts(study, 2)
    for number in range(experts):
        expert = join(study, f"Expert {number}", "expert")
        hand_out(expert, posts, due=in_days(-1))
        label_here(expert, posts[0])
    client = client_of(admin)
    with django_assert_num_queries(26):
        client.get(reverse("dashboard", args=[study.id]))
