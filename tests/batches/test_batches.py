import pytest

from annotation.batches import actions
from annotation.batches.choosing import available_count
from annotation.errors import Refused
from annotation.models import Assignment, Post
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out, join


def pending(expert):
    return set(expert.assignments.filter(state="pending").values_list("post", flat=True))


def test_the_papers_plan_is_one_request(admin):
    experts = [join(admin.study, f"Expert {number}", "expert") for number in range(5)]
    add_posts(admin.study, 10_073)
    plan = {"experts": [expert.id for expert in experts], "posts": 10_073, "shared_percent": 0}
    made = client_of(admin).post(f"/api/studies/{admin.study_id}/batches/", plan, "application/json").json()
    assert len(made["batches"]) == 20
    assert {batch["pending"] for batch in made["batches"]} == {503, 504}
    order = list(experts[0].assignments.order_by("id").values_list("post", flat=True))[:500]
    assert order != sorted(order)


def test_the_preview_makes_nothing(admin, expert, peer):
    add_posts(admin.study, 80)
    shown = client_of(admin).get(f"/studies/{admin.study_id}/batches/new/")
    assert [(share.batches, share.posts) for share in shown.context["shares"]] == [(4, 44), (4, 44)]
    assert not Assignment.objects.exists()


def test_posts_are_not_handed_out_twice(admin, expert, peer):
    add_posts(admin.study, 10)
    hand_out(admin, expert, posts=4)
    assert available_count(admin.study) == 6
    hand_out(admin, peer)
    assert len(pending(expert) | pending(peer)) == 10
    with pytest.raises(Refused, match="already in a batch"):
        hand_out(admin, peer)


def test_too_few_disciplines_are_refused(admin, expert):
    add_posts(admin.study, 4)
    colleague = join(admin.study, "Expert 3", "expert", group=expert.group)
    with pytest.raises(Refused, match="2 different groups"):
        hand_out(admin, expert, colleague, mix_disciplines=True)


def test_a_near_copy_takes_its_originals_label_without_being_handed_out(admin, expert):
    texts = ["Shut the door!", "RT @user: shut the door! https://example.org/1", "Do not shut the door"]
    original, copy, different = add_posts(admin.study, texts)
    hand_out(admin, expert)
    assert pending(expert) == {original.id, different.id}
    answer(expert, original, "non-xenophobic")
    copy.refresh_from_db()
    assert (copy.status, copy.label) == ("duplicate", "non-xenophobic")
    assert list(Post.objects.for_training(admin.study)) == [original]


def test_a_copy_of_a_labelled_post_is_labelled_at_once(admin, expert):
    add_posts(admin.study, ["Shut the door"], imported_label="xenophobic")
    copy, _ = add_posts(admin.study, ["shut the  door", "Another"])
    hand_out(admin, expert)
    copy.refresh_from_db()
    assert copy.label == "xenophobic"


@pytest.mark.parametrize(("strategy", "best"), [("uncertain", 50), ("likely", 99), ("novel", 99)])
def test_a_model_chooses_posts_but_keeps_a_random_share(admin, expert, strategy, best):
    posts = add_posts(admin.study, 100)
    add_opinions(admin.study, {post: index / 100 for index, post in enumerate(posts)})
    hand_out(admin, expert, posts=10, strategy=strategy)
    picked = expert.assignments.filter(drawn_at_random=False).values_list("post", flat=True)
    assert (len(picked), len(pending(expert))) == (8, 10)
    assert all(abs(post_id - posts[best].id) <= 10 for post_id in picked)


def test_a_strategy_needs_a_model(admin, expert):
    add_posts(admin.study, 3)
    with pytest.raises(Refused, match="no model"):
        hand_out(admin, expert, strategy="uncertain")


def test_a_wrong_answer_to_a_gold_post_leaves_it_settled(admin, expert):
    [gold] = add_posts(admin.study, 1, imported_label="xenophobic")
    add_posts(admin.study, 3)
    hand_out(admin, expert, gold_each=1)
    assert answer(expert, gold, "non-xenophobic").gold
    assert (gold.status, gold.label) == ("final", "xenophobic")


def test_a_calibration_round_gives_everyone_the_same_posts(admin, expert, peer):
    add_posts(admin.study, 20)
    hand_out(admin, expert, peer, posts=5, shared_percent=0, batches_each=4, calibration=True)
    assert pending(expert) == pending(peer)
    assert (len(pending(expert)), expert.batches.count()) == (5, 1)


def test_reassigning_moves_unfinished_and_skipped_posts_and_loses_no_late_label(admin, expert, peer):
    done, skipped, unfinished = add_posts(admin.study, 3)
    [batch] = hand_out(admin, expert)
    answer(expert, done, "non-xenophobic")
    answer(expert, skipped, "skip")
    actions.reassign(batch=batch, expert=peer, by=admin)
    assert (pending(expert), pending(peer)) == (set(), {skipped.id, unfinished.id})
    answer(expert, unfinished, "xenophobic")
    assert unfinished.status == "provisional"


def test_posts_that_are_taken_back_can_be_dealt_again(admin, expert):
    add_posts(admin.study, 3)
    hand_out(admin, expert)
    assert actions.take_back(batches=admin.study.batches.all(), by=admin) == 3
    hand_out(admin, expert)
    assert len(pending(expert)) == 3


def test_reassigning_says_why_some_posts_stayed(admin, expert, peer):
    add_posts(admin.study, 4)
    batch, _ = hand_out(admin, expert, peer, shared_percent=50)
    url = f"/studies/{admin.study_id}/batches/{batch.number}/"
    page = client_of(admin).post(url, {"expert": peer.id}, follow=True)
    assert "Expert 2 now has 1 more post," in page.text
    assert "Expert 2 already had the others" in page.text
