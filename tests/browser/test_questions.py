"""A study with a codebook, from the first answer to its findings."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.codebook.actions import add_questions
from annotation.models import Label, Post
from tests.browser.steps import at_the_desk, sent
from tests.support.browser import serious_violations, sign_in
from tests.support.cast import add_opinions, add_posts, hand_out, join

QUESTIONS = [
    {
        "name": "target",
        "text": "Against whom?",
        "kind": "multiple",
        "when": "xenophobic",
        "options": [{"name": "Refugees", "definition": "They seek asylum."}, "Muslims", "Others"],
    },
    {
        "name": "intensity",
        "text": "How strong?",
        "kind": "scale",
        "when": "xenophobic",
        "disputes": "majority",
        "options": ["low", "high"],
    },
    {
        "name": "place",
        "text": "Where?",
        "kind": "single",
        "when": "xenophobic",
        "options": [f"Town {n}" for n in range(10, 22)],
    },
]


@pytest.fixture
def book(transactional_db, admin):
    return add_questions(study=admin.study, by=admin, questions=QUESTIONS)


def test_three_experts_and_a_reviewer_reach_findings(
    site_url, new_page, book, study, admin, expert, peer, reviewer
):
    third = join(study, "Expert 3", "expert")
    hostile, _ = add_posts(study, ["Hostile words", "Harmless words"])
    hand_out(admin, expert, peer, third)
    for username, keys in [("expert1", "11\n220"), ("expert2", "112\n220"), ("expert3", "11\n120")]:
        page = at_the_desk(new_page(site_url), username)
        for _ in range(2):
            page.keyboard.type(keys if page.locator("#text").inner_text() == hostile.text else "2")
        sent(page)
    assert Post.objects.get(id=hostile.id).answers_disputed

    page = at_the_desk(new_page(site_url), "reviewer")
    page.get_by_role("link", name="Questions").click()
    expect(page.get_by_role("row", name="Against whom?")).to_contain_text("Refugees, Muslims")
    page.keyboard.press("1")
    expect(page.locator("#question-place")).to_have_text("1 / 1")
    assert serious_violations(page) == []
    page.keyboard.type("2\n")
    sent(page)
    hostile.refresh_from_db()
    assert (hostile.status, hostile.answers_disputed) == ("final", False)
    assert book.by_name(hostile.answers) == {"target": ["Muslims"], "intensity": "high", "place": "Town 20"}

    page = new_page(site_url)
    sign_in(page, "admin")
    page.goto(reverse("findings", args=[study.id]) + "?question=target")
    expect(page.get_by_role("row", name="Muslims")).to_contain_text("50.0%")


def test_a_label_and_its_answers_wait_and_are_undone_as_one(site_url, new_page, book, study, admin, expert):
    add_opinions(study, dict.fromkeys(add_posts(study, 2), 0.9))
    hand_out(admin, expert)
    page = at_the_desk(new_page(site_url, viewport={"width": 360, "height": 640}), "expert1")
    page.context.set_offline(True)
    page.get_by_role("button", name="Xenophobic", exact=True).click()
    page.get_by_label("What “Refugees” means").click()
    expect(page.get_by_text("They seek asylum.").first).to_be_visible()
    page.get_by_role("button", name="Refugees", exact=True).click()
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#recent")).to_be_hidden()
    page.keyboard.type("111")
    page.keyboard.type("01")
    expect(page.get_by_role("button", name="Refugees", exact=True)).to_have_attribute("aria-pressed", "true")
    page.keyboard.type("\n211")
    page.context.set_offline(False)
    sent(page)
    assert [
        (label.value, book.by_name(label.answers).get("intensity")) for label in Label.objects.order_by("id")
    ] == [
        ("xenophobic", "low"),
        ("undo", None),
        ("xenophobic", "high"),
    ]

    page.get_by_role("link", name="My labels").click()
    expect(page.locator("article").first).to_contain_text("Town 11")
    page.get_by_role("link", name="Change it").click()
    page.locator("#text").wait_for()
    page.keyboard.press("2")
    sent(page)
    assert list(Label.objects.current(study).values_list("value", "answers")) == [("non-xenophobic", {})]
