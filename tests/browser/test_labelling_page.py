"""The labelling page when things go wrong: a label is saved exactly once, whatever happens."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.deleting.actions import delete_study
from annotation.models import Label
from tests.browser.steps import get_ready
from tests.support.browser import sign_in
from tests.support.cast import PASSWORD, add_opinions, add_posts, hand_out

LABELS = "**/api/studies/*/labels/"


@pytest.fixture
def posts(transactional_db, admin, expert):
    add_posts(admin.study, 8)
    hand_out(admin, expert)
    return [assignment.post for assignment in expert.assignments.order_by("id")]


@pytest.fixture
def page(site_url, new_page, posts):
    page = new_page(site_url)
    sign_in(page, "expert1")
    get_ready(page)
    return page


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('outbox:'))")
    return list(Label.objects.order_by("id").values_list("post", "value"))


def test_one_key_labels_and_the_explanation_follows(page, posts, study):
    add_opinions(study, {posts[0]: 0.9})
    expect(page.locator("#text")).to_have_text(posts[0].text)
    assert "telling word" not in page.content()
    press(page, "1234")
    values = ["xenophobic", "non-xenophobic", "unsure", "skip"]
    assert saved(page) == [(post.id, value) for post, value in zip(posts, values, strict=False)]
    expect(page.locator("#entries article").last).to_contain_text("✓ Saved")
    expect(page.locator("#entries article").last).to_contain_text("Says a telling word")
    page.reload()
    expect(page.locator("#text")).to_have_text(posts[4].text)
    expect(page.locator("#position")).to_contain_text("post 5 of 8")


def test_undo_brings_the_post_back(page, posts):
    press(page, "10")
    expect(page.locator("#text")).to_have_text(posts[0].text)
    press(page, "2")
    assert saved(page) == [(posts[0].id, value) for value in ("xenophobic", "undo", "non-xenophobic")]


def test_keys_work_on_azerty_cyrillic_and_the_number_pad(page):
    for code, key in [("Digit1", "&"), ("Numpad2", "ArrowDown"), ("KeyH", "р")]:
        page.dispatch_event("body", "keydown", {"code": code, "key": key})
    assert [value for _, value in saved(page)] == ["xenophobic", "non-xenophobic"]
    expect(page.locator("#text")).not_to_have_css("filter", "none")


def test_a_held_key_labels_once(page):
    for _ in range(5):
        page.keyboard.down("1")
    page.keyboard.up("1")
    assert len(saved(page)) == 1


def test_labels_wait_while_the_network_is_down(page, posts):
    page.context.set_offline(True)
    press(page, "121")
    expect(page.locator("#text")).to_have_text(posts[3].text)
    expect(page.locator("#saving")).to_contain_text("to be saved later: 3")
    assert not Label.objects.exists()
    page.context.set_offline(False)
    assert len(saved(page)) == 3


def test_a_lost_reply_saves_once(page):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route(LABELS, lose_the_reply, times=2)
    press(page, "1")
    assert len(saved(page)) == 1
    expect(page.locator("#entries")).to_contain_text("✓ Saved")


def test_a_reload_keeps_labels_that_are_waiting(page, posts):
    page.route(LABELS, lambda route: route.abort())
    press(page, "12")
    page.reload()
    expect(page.locator("#text")).to_have_text(posts[2].text)
    page.unroute(LABELS)
    assert len(saved(page)) == 2


def test_labels_outlive_an_expired_session(page):
    Session.objects.all().delete()
    press(page, "12")
    page.get_by_role("link", name="sign in again").click()
    page.get_by_label("Username").fill("expert1")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.locator("#text").wait_for()
    assert len(saved(page)) == 2


def test_an_expert_is_told_to_stop_when_the_study_is_deleted(page, admin):
    delete_study(by=admin, name="Study")
    press(page, "1")
    expect(page.get_by_role("alert")).to_contain_text("This study was deleted")


def test_a_second_tab_moves_on_too(page, posts):
    other = page.context.new_page()
    other.goto(page.url)
    press(page, "1")
    expect(other.locator("#text")).to_have_text(posts[1].text)
    press(other, "2")
    assert saved(other) == [(posts[0].id, "xenophobic"), (posts[1].id, "non-xenophobic")]


def test_a_second_browser_cannot_label_the_post_again(page, posts, new_page, site_url):
    other = new_page(site_url)
    sign_in(other, "expert1")
    get_ready(other)
    other.route("**/queue/", lambda route: route.abort())
    press(page, "1")
    saved(page)
    press(other, "2")
    expect(other.locator("#refused")).to_contain_text("You already labelled this post xenophobic")
    assert saved(other) == [(posts[0].id, "xenophobic")]


def test_a_note_and_marked_words_are_saved_and_text_stays_text(page, posts):
    posts[0].text = "مرحبا 😀 <b>بكم</b>\nجميعا"
    posts[0].save()
    page.reload()
    assert page.locator("#text").inner_text() == posts[0].text
    expect(page.locator("#text")).to_have_css("direction", "rtl")
    press(page, ["n", "1", "?", "Enter", "m"])
    page.get_by_role("button", name="جميعا").click()
    press(page, "3")
    saved(page)
    label = Label.objects.get()
    assert label.note == "1?"
    assert [posts[0].text[start:end] for start, end in label.marks] == ["جميعا"]


def test_a_long_stretch_brings_a_break_reminder(page, study):
    study.break_minutes = 2
    study.save()
    page.clock.install()
    page.reload()
    press(page, "2")
    expect(page.locator("#break-reminder")).to_be_hidden()
    page.clock.fast_forward("03:00")
    press(page, "2")
    expect(page.locator("#break-reminder")).to_be_visible()


def test_the_daily_cap_ends_the_day(page, study):
    study.daily_cap = 2
    study.save()
    page.reload()
    press(page, "222")
    expect(page.get_by_role("heading", name="That is enough for today")).to_be_visible()
    assert len(saved(page)) == 2
