import pytest

from annotation.batches import actions
from annotation.batches.choosing import choose_posts
from annotation.batches.plan import Plan
from annotation.erasing.actions import erase_post
from annotation.errors import Conflict, Refused
from annotation.models import Assignment, Draw, Post
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out, join


def pending(expert):
    return set(expert.assignments.filter(state="pending").values_list("post", flat=True))


def available(admin):
    return client_of(admin).get(f"/studies/{admin.study_id}/batches/new/").context["stock"].size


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
    assert available(admin) == 6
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
    picked = Draw.objects.filter(rule=strategy, probability=None).values_list("post", flat=True)
    assert (len(picked), len(pending(expert))) == (8, 10)
    assert list(Draw.objects.filter(rule="random").values_list("probability", flat=True)) == [2 / 92] * 2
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


def new_batches(admin, *experts, headers=None, **fields):
    url = f"/studies/{admin.study_id}/batches/new/"
    form = {"experts": [expert.id for expert in experts], "posts": 2, "batches_each": 1, "shared_percent": 0}
    form |= {"raters": 2, "strategy": "random", "random_percent": 20, "gold_each": 0, "after_round": 0}
    return client_of(admin).post(url, form | fields, headers=headers)


def test_a_preview_makes_no_round_and_a_form_sent_twice_makes_one(admin, expert):
    add_posts(admin.study, 10)
    new_batches(admin, expert, create="", headers={"HX-Request": "true"})
    assert not admin.study.rounds.exists()
    assert new_batches(admin, expert, create="").status_code == 302
    assert "Round 1 was made in the meantime" in new_batches(admin, expert, create="").text
    assert admin.study.rounds.count() == 1


def test_two_rounds_drawn_from_the_same_pool_are_not_both_saved(admin, expert):
    add_posts(admin.study, 10)
    plan = Plan(experts=[expert], posts=3)
    late = choose_posts(admin.study, plan, seed=1)
    actions.create_batches(by=admin, plan=plan)
    with pytest.raises(Conflict):
        actions.deal_round(by=admin, plan=plan, choice=late)


def test_the_preview_counts_neither_near_copies_nor_erased_posts(admin, expert):
    *_, erased = add_posts(
        admin.study, ["Shut the door", "shut the door", "RT @a: Shut the door", "Open", "Gone"]
    )
    erase_post(study=admin.study, by=admin, post=erased)
    [share] = new_batches(admin, expert, posts=5).context["shares"]
    hand_out(admin, expert)
    assert share.posts == len(pending(expert)) == 2


def test_a_filter_picks_the_posts_of_a_round(admin, expert):
    wanted = add_posts(admin.study, [f"The border {number}" for number in range(4)])
    add_posts(admin.study, 20)
    plan = {"experts": [expert.id], "posts": 2, "filter": {"q": "border"}}
    client = client_of(admin)
    assert client.post(f"/api/studies/{admin.study_id}/batches/", plan, "application/json").status_code == 201
    assert pending(expert) < {post.id for post in wanted}
    assert {draw.probability for draw in Draw.objects.all()} == {0.5}
    [entry] = client.get(f"/api/studies/{admin.study_id}/rounds/").json()["results"]
    assert (entry["post_filter"], entry["pool_size"], entry["posts"]) == ({"q": "border"}, 4, 2)
    assert client.get(f"/studies/{admin.study_id}/batches/new/?q=border").context["stock"].size == 2


def test_a_skipped_post_returns_to_the_pool_for_the_others(admin, expert, peer):
    posts = add_posts(admin.study, 6)
    hand_out(admin, expert)
    for post in posts:
        answer(expert, post, "skip")
    assert available(admin) == 6
    with pytest.raises(Refused, match="skipped by these experts"):
        hand_out(admin, expert)
    hand_out(admin, expert, peer, shared_percent=50)
    assert (len(pending(expert)), len(pending(peer))) == (0, 6)


def test_taking_back_counts_the_posts_that_it_frees(admin, expert, peer):
    add_posts(admin.study, 2, imported_label="xenophobic")
    labelled, *_ = add_posts(admin.study, 5)
    first, second = hand_out(admin, expert, peer, gold_each=1)
    answer(peer, labelled, "non-xenophobic")
    assert actions.take_back(batches=admin.study.batches.filter(id=first.id), by=admin) == 0
    assert (
        actions.take_back(batches=admin.study.batches.filter(id=second.id), by=admin) == 4 == available(admin)
    )


def test_the_model_chooses_no_round_while_posts_wait_for_their_scores(admin, expert):
    add_opinions(admin.study, dict.fromkeys(add_posts(admin.study, 5), 0.5))
    add_posts(admin.study, 20)
    with pytest.raises(Refused, match="yet to score 20 new posts"):
        hand_out(admin, expert, strategy="uncertain")


def test_a_note_on_a_skipped_post_reaches_the_admin(admin, expert):
    [post] = add_posts(admin.study, 1)
    hand_out(admin, expert)
    answer(expert, post, "skip", note="This is in Welsh")
    client = client_of(admin)
    assert "left 1 note on posts that they skipped" in client.get(f"/studies/{admin.study_id}/overview/").text
    assert "This is in Welsh" in client.get(f"/studies/{admin.study_id}/batches/1/").text
