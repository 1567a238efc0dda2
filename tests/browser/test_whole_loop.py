"""From an empty site to an exported data set, on SQLite and on PostgreSQL with Celery."""

import csv
import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import get_ready
from tests.support.cast import PASSWORD
from tests.support.site import DEMO_POSTS

PATIENCE = {"timeout": 240_000}


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Username").fill(name.replace(" ", ""))
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("button", name="Sign out").wait_for()
    return page


def go_to(page, name):
    page.get_by_role("navigation", name="This study").get_by_role("link", name=name, exact=True).click()


def invitation(admin, role, discipline):
    go_to(admin, "People")
    admin.get_by_label("Expert: ").uncheck()
    admin.get_by_label(f"{role}: ").check()
    admin.get_by_label("Group").fill(discipline)
    admin.get_by_role("button", name="Make a link").click()
    return admin.get_by_label("Invitation link").input_value()


def write_posts(path):
    """A hundred labelled posts, then four for the experts."""
    with DEMO_POSTS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[:105]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows[:101] + [[*row[:2], ""] for row in rows[101:]])
    return [row[0] for row in rows[101:]]


def test_the_whole_loop(any_site, new_page, tmp_path):
    site = any_site
    site.start()
    admin = create_account(new_page(site.url), site.first_admin_link(), "Admin")
    admin.get_by_label("Name of the new study").fill("Loop")
    admin.get_by_role("button", name="Create study").click()
    first, second, reviewer = (
        create_account(new_page(site.url), invitation(admin, role, discipline), name)
        for name, role, discipline in [
            ("Expert 1", "Expert", "psychology"),
            ("Expert 2", "Expert", "sociology"),
            ("Reviewer", "Reviewer", "international relations"),
        ]
    )

    unlabelled = write_posts(tmp_path / "posts.csv")
    go_to(admin, "Posts")
    admin.get_by_role("link", name="Import", exact=True).click()
    admin.get_by_label("File with posts").set_input_files(tmp_path / "posts.csv")
    admin.get_by_role("button", name="Upload and preview").click()
    admin.get_by_role("button", name="Import", exact=True).click()
    admin.get_by_role("link", name="Give them to experts").click(**PATIENCE)
    # The preview follows the form only once the page's scripts have run.
    admin.wait_for_url("**/batches/new/")
    admin.get_by_label("Shared posts (%)").fill("100")
    admin.get_by_label("Batches for each expert").fill("1")
    expect(admin.locator("#preview tbody tr").first).to_have_text(
        "Expert 1 1 4 4", use_inner_text=True, **PATIENCE
    )
    admin.get_by_role("button", name="Make these batches").click()

    go_to(admin, "Model")
    admin.get_by_role("button", name="Train").click()
    expect(admin.get_by_text("It is now the active model")).to_be_visible(**PATIENCE)

    # The first expert calls everything xenophobic. The second agrees on three posts.
    for expert, keys in [(first, "1111"), (second, "1112")]:
        expert.reload()
        get_ready(expert)
        assert "The model says" not in expert.content()
        expert.keyboard.type(keys)
        expect(expert.get_by_text("You have finished your batches")).to_be_visible()
        expect(expert.locator("#entries .votes")).to_have_count(4, **PATIENCE)
    go_to(first, "My labels")
    expect(first.locator(".votes")).to_have_count(4)

    reviewer.goto("/")
    get_ready(reviewer)
    for shown in ("Expert 1 psychology", "Expert 2 sociology", "The model says"):
        expect(reviewer.locator("#evidence")).to_contain_text(shown)
    reviewer.keyboard.type("22")
    expect(reviewer.locator("#saving")).to_contain_text("saved", **PATIENCE)
    reviewer.get_by_role("link", name="Second pass").click()
    reviewer.locator("#stage .post-text").wait_for()
    reviewer.keyboard.type("111")
    expect(reviewer.locator("#saving")).to_contain_text("saved", **PATIENCE)
    first.get_by_role("link", name="Overturned").click()
    expect(first.locator("article")).to_contain_text("Mentions foreigners without hostility")

    go_to(admin, "Export")
    admin.get_by_label("JSON Lines").check()
    with admin.expect_download() as download:
        admin.get_by_role("button", name="Download").click()
    rows = {row["id"]: row for row in map(json.loads, Path(download.value.path()).read_bytes().splitlines())}
    assert (len(rows), {row["status"] for row in rows.values()}) == (104, {"final"})
    assert sorted(rows[post]["label"] for post in unlabelled) == ["non-xenophobic", *["xenophobic"] * 3]
    assert [len(rows[post]["labels"]) for post in unlabelled] == [2] * 4
