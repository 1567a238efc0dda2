"""Labelling and review with two people, an old tab or a slow line."""

import pytest
from playwright.sync_api import expect

from annotation.batches.actions import reassign, take_back
from annotation.erasing.actions import erase_post
from annotation.models import Decision, Label
from annotation.review.queues import posts_to_review
from annotation.studies.actions import revise_guidelines
from tests.browser.steps import at_the_desk, sent
from tests.support.browser import sign_in
from tests.support.cast import add_label, add_posts, answer, hand_out

X, N = "xenophobic", "non-xenophobic"


@pytest.fixture
def posts(transactional_db, admin, expert):
    add_posts(admin.study, 6)
    hand_out(admin, expert)
    return [assignment.post for assignment in expert.assignments.order_by("id")]


@pytest.fixture
def page(site_url, new_page, posts):
    return at_the_desk(new_page(site_url), "expert1")


@pytest.fixture
def flagged(transactional_db, study, expert, reviewer):
    for post in add_posts(study, 4):
        add_label(expert, post, X)
    return list(posts_to_review(reviewer, "second-pass"))


@pytest.fixture
def review(site_url, new_page, flagged):
    return at_the_desk(new_page(site_url), "reviewer")


def labels(page):
    sent(page)
    return list(Label.objects.order_by("id").values_list("post", "value"))


def come_back_to(page):
    page.evaluate("dispatchEvent(new Event('focus'))")


def held_back(page, pattern):
    """A line so slow that nothing arrives until the returned function is called."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return lambda: page.unroute(pattern)


@pytest.mark.parametrize("how", ["moved", "taken back"])
def test_a_batch_that_is_gone_leaves_the_page_and_its_last_label_is_kept(
    page, posts, admin, expert, peer, how
):
    if how == "moved":
        reassign(batch=expert.batches.get(), expert=peer, by=admin)
    else:
        take_back(batches=expert.batches.all(), by=admin)
    page.keyboard.press("1")
    expect(page.get_by_role("dialog", name="That post no longer waits")).to_be_visible()
    page.keyboard.type("1 \n")
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#withdrawn")).to_be_visible()
    expect(page.get_by_role("heading", name="You have finished")).to_be_visible()
    assert labels(page) == [(posts[0].id, X)]


def test_an_erased_post_leaves_the_screen(page, posts, admin):
    erase_post(study=admin.study, by=admin, post=posts[0])
    come_back_to(page)
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#text")).to_have_text(posts[1].text)
    expect(page.locator("#position")).to_contain_text("post 1 of 5")


def sign_in_beside(page, username):
    other = page.context.new_page()
    other.goto("/account/")
    other.get_by_role("button", name="Sign out").click()
    sign_in(other, username)
    return other


def test_a_tab_stops_when_someone_else_signs_in_and_its_label_waits_for_its_owner(page, posts, admin, peer):
    page.route("**/queue/", lambda route: route.abort())
    other = sign_in_beside(page, "expert2")
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("Expert 2 is now signed in")
    expect(page.locator("#text")).to_be_hidden()
    page.keyboard.press("2")
    assert not Label.objects.exists()
    sign_in_beside(other, "expert1")
    assert labels(page) == [(posts[0].id, X)]
    assert Label.objects.get().rater.name == "Expert 1"


def test_a_review_tab_stores_nothing_under_the_next_person(review, admin):
    admin.roles = ["reviewer"]
    admin.save()
    sign_in_beside(review, "admin")
    review.keyboard.press("1")
    expect(review.get_by_role("alert")).to_contain_text("Admin is now signed in")
    assert not Decision.objects.exists()


def test_refused_labels_stay_in_view_until_they_are_dealt_with(page, posts, expert):
    page.context.set_offline(True)
    page.keyboard.type("11")
    for post in posts[:2]:
        answer(expert, post, N)
    page.context.set_offline(False)
    sent(page)
    expect(page.locator("#saving")).to_contain_text("Not saved")
    expect(page.locator("#entries article")).to_have_count(0)
    page.reload()
    expect(page.locator("#refused article")).to_have_count(2)
    page.get_by_role("button", name="Use this label instead").first.click()
    page.get_by_role("button", name="Discard it").click()
    expect(page.locator("#saving")).to_contain_text("Everything is saved")
    assert labels(page) == [(posts[0].id, N), (posts[1].id, N), (posts[0].id, X)]
    expect(page.locator("#entries [data-status]")).to_have_text(["✓ Saved"])


def test_someone_who_lost_the_role_is_stopped(page, expert):
    page.route("**/queue/", lambda route: route.abort())
    expert.roles = ["reviewer"]
    expert.save()
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("You no longer have the role")
    expect(page.locator("#text")).to_be_hidden()
    expect(page.locator("#refused article")).to_have_count(1)


def test_a_correction_on_a_slow_line_acts_on_the_post_that_was_decided(review, flagged):
    let_through = held_back(review, "**/decisions/")
    review.keyboard.type("1026")
    expect(review.locator("#stage")).to_have_text(flagged[1].text)
    let_through()
    sent(review)
    assert list(Decision.objects.order_by("id").values_list("post", "value")) == [
        (flagged[0].id, X),
        (flagged[0].id, N),
    ]


def test_a_failed_decision_does_not_disturb_the_reason_being_typed(review, flagged, peer):
    let_through = held_back(review, "**/decisions/")
    review.route("**/cards/?post=*", lambda route: route.abort())
    add_label(peer, flagged[0], N)
    review.keyboard.type("12nRule ")
    let_through()
    expect(review.locator("#refused article")).to_have_count(1)
    review.keyboard.type("12 applies\n")
    sent(review)
    assert list(Decision.objects.values_list("post", "reason")) == [(flagged[1].id, "Rule 12 applies")]


def test_space_after_a_click_and_backspace_after_a_note_label_nothing(page, posts):
    page.get_by_role("button", name="Unsure").click()
    page.keyboard.press("Space")
    page.keyboard.type("nOddd\n")
    page.keyboard.press("Backspace")
    expect(page.locator("#text")).to_have_text(posts[1].text)
    assert labels(page) == [(posts[0].id, "unsure")]


def test_on_a_phone_the_buttons_stay_in_place(page, posts):
    posts[1].text = "A long post. " * 300
    posts[1].context = "What it answers"
    posts[1].save()
    page.set_viewport_size({"width": 360, "height": 640})
    page.reload()
    button = page.get_by_role("button", name="Non-xenophobic")
    before = button.bounding_box()
    button.click()
    expect(page.locator("#context")).to_contain_text("What it answers")
    assert button.bounding_box() == before
    expect(button).to_be_in_viewport()


def test_an_open_page_says_that_the_guidelines_changed_and_labels_record_what_was_shown(page, admin):
    revise_guidelines(by=admin, text="Irony counts too.", based_on=1)
    page.keyboard.press("1")
    page.get_by_role("link", name="Show me").click()
    expect(page.locator(".notice.success")).to_have_text("Irony counts too.")
    page.get_by_role("button", name="I have read this").click()
    page.locator("#text").wait_for()
    page.keyboard.press("1")
    sent(page)
    assert list(Label.objects.order_by("id").values_list("guidelines_version", flat=True)) == [1, 2]
