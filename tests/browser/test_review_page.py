import pytest
from playwright.sync_api import expect

from annotation.models import Decision
from annotation.review.queues import posts_to_review
from tests.browser.steps import get_ready
from tests.support.browser import sign_in
from tests.support.cast import add_label, add_posts


@pytest.fixture
def posts(transactional_db, study, expert, reviewer):
    for post in add_posts(study, 12):
        add_label(expert, post, "xenophobic")
    return list(posts_to_review(reviewer, "second-pass"))


@pytest.fixture
def page(site_url, new_page, posts):
    page = new_page(site_url)
    sign_in(page, "reviewer")
    get_ready(page)
    return page


def decisions(page):
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('outbox:'))")
    expect(page.locator("#saving")).to_have_text("✓ Everything is saved")
    return list(Decision.objects.order_by("id").values_list("post", "value", "reason"))


def test_one_key_confirms_through_the_whole_queue(page, posts):
    for post in posts:
        expect(page.locator("#stage")).to_have_text(post.text)
        page.keyboard.press("1")
    assert decisions(page) == [(post.id, "xenophobic", "") for post in posts]
    expect(page.get_by_role("heading", name="Nothing more in this queue")).to_be_visible()


def test_overturning_takes_a_usual_reason_or_ones_own(page, posts):
    page.keyboard.type("24")
    page.keyboard.type("2nRule 1 applies\n")
    reasons = ["Criticises a policy, not people", "Rule 1 applies"]
    assert decisions(page) == [
        (post.id, "non-xenophobic", why) for post, why in zip(posts, reasons, strict=False)
    ]


def test_a_reason_for_the_opposite_verdict_is_not_offered(page, posts):
    page.keyboard.type("216")
    assert decisions(page) == [(posts[0].id, "non-xenophobic", "Has nothing to do with foreigners")]


def test_going_back_allows_a_new_decision(page, posts):
    page.keyboard.type("10")
    expect(page.locator("#own")).to_contain_text("Xenophobic")
    page.keyboard.type("22")
    assert [(post, value) for post, value, _ in decisions(page)][-1] == (posts[0].id, "non-xenophobic")


def test_a_post_that_changed_comes_back_with_its_new_label(page, posts, peer):
    add_label(peer, posts[0], "non-xenophobic")
    page.keyboard.press("1")
    expect(page.locator("#refused")).to_contain_text("This post got a new label")
    page.get_by_role("button", name="Look at it again").click()
    expect(page.locator("#evidence")).to_contain_text("Expert 2")
    assert not Decision.objects.exists()


def test_a_double_click_chooses_no_reason(page):
    page.get_by_role("button", name="Non-xenophobic").click()
    page.get_by_role("button", name="Criticises a policy").dispatch_event("click", {"detail": 2})
    page.keyboard.press("6")
    assert [reason for _, _, reason in decisions(page)] == ["Has nothing to do with foreigners"]


def test_a_double_click_sends_a_form_once(page, posts):
    page.goto(f"/studies/{posts[0].study_id}/posts/{posts[0].id}/")
    # The page stays where it is, as it does while a slow server is working.
    page.evaluate("sent = 0; addEventListener('submit', (event) => { sent += 1; event.preventDefault() })")
    page.get_by_label("Add a comment").fill("Once")
    page.locator("form:has(textarea) button").dblclick()
    assert page.evaluate("sent") == 1
