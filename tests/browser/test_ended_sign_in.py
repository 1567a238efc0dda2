import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.studies.actions import create_study, guidelines_of
from tests.support.browser import serious_violations, sign_in
from tests.support.cast import add_posts, join

TEXT = "Our own rules,\nwhich took <an hour> to write down."


@pytest.fixture
def opened(site_url, new_page):
    study = create_study(name="Study")
    add_posts(study, 20)
    join(study, "Admin", "admin", "expert")
    page = new_page(site_url)
    sign_in(page, "admin")
    return study, page


def sign_in_beside(page):
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Sign in again in a new tab").click()
    sign_in(popup.value, "admin")
    popup.value.close()


def test_guidelines_typed_under_an_ended_sign_in_are_published_after_the_next(opened):
    study, page = opened
    page.goto(f"/studies/{study.id}/guidelines/edit/")
    page.get_by_role("textbox").fill(TEXT)
    Session.objects.all().delete()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_label("What you typed")).to_have_value(TEXT)
    assert serious_violations(page) == []
    sign_in_beside(page)
    page.get_by_role("button", name="Send it again").click()
    page.wait_for_url("**/guidelines/")
    study.refresh_from_db()
    assert guidelines_of(study).text == TEXT


def test_a_preview_says_that_the_sign_in_has_ended_and_the_form_can_still_be_sent(opened):
    study, page = opened
    page.goto(f"/studies/{study.id}/batches/new/")
    Session.objects.all().delete()
    page.get_by_label("Posts to hand out").fill("7")
    expect(page.locator("#signed-out")).to_contain_text("Your sign-in has ended")
    sign_in_beside(page)
    page.get_by_role("button", name="Make these batches").click()
    page.get_by_role("button", name="Send it again").click()
    page.wait_for_url("**/batches/")
    assert study.rounds.get().draws.count() == 7
