from playwright.sync_api import expect

from annotation.studies.actions import create_study
from tests.findings.steps import corpus, good_scores, import_rows, work
from tests.support.browser import sign_in
from tests.support.cast import add_opinions, add_posts, join


def test_from_too_little_to_say_to_a_comparison_and_a_report(site_url, new_page):
    study = create_study(name="Study")
    import_rows(study, corpus(300))
    add_opinions(study, good_scores(study))
    join(study, "Admin", "admin")
    expert = join(study, "Expert 1", "expert")
    page = new_page(site_url)
    sign_in(page, "admin")
    page.get_by_role("link", name="Findings", exact=True).click()
    page.get_by_role("link", name="Draw a measuring round").click()
    page.get_by_label("For", exact=True).select_option(label="each month")
    page.get_by_label("Precise to").fill("10")
    expect(page.locator("#preview")).to_contain_text("spread over 4 groups")
    page.get_by_role("button", name="Make these batches").click()
    page.wait_for_url("**/batches/")
    work(expert)

    page.get_by_role("link", name="Findings", exact=True).click()
    expect(page.locator("#sentence")).to_contain_text(
        "of this study's 300 posts are xenophobic (95% interval"
    )
    page.get_by_label("Compare before and after").fill("2024-03-01")
    page.get_by_role("button", name="Show over time").click()
    expect(page.locator("#time")).to_contain_text("more than the chance of the draw would explain")
    page.locator("[name=first]").select_option("south")
    page.locator("[name=second]").select_option("north")
    page.get_by_role("button", name="Show by group").click()
    expect(page.locator("#groups")).to_contain_text("for “north”: a difference of +")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a report").click()
    report = download.value.path().read_text("utf-8")
    assert "before 1 Mar 2024" in report
    assert "for “north”" in report
    # The two groups belonged to the other field.
    page.get_by_label("Grouped by").select_option("language")
    page.get_by_role("button", name="Show by group").click()
    expect(page.get_by_role("img", name="Xenophobic posts, by language")).to_be_visible()


def test_the_preview_follows_bad_input_and_never_makes_a_round(site_url, new_page):
    study = create_study(name="Study")
    add_posts(study, 40)
    join(study, "Admin", "admin", "expert")
    page = new_page(site_url)
    sign_in(page, "admin")
    page.goto(f"/studies/{study.id}/batches/new/")
    preview, posts = page.locator("#preview"), page.get_by_label("Posts to hand out")
    posts.fill("0")
    expect(preview).to_contain_text("greater than or equal to 1")
    expect(preview.get_by_role("table")).to_have_count(0)
    posts.fill("12")
    page.get_by_role("button", name="Make these batches").focus()
    expect(preview.get_by_role("cell", name="12")).to_be_visible()
    assert not study.rounds.exists()
    page.keyboard.press("Enter")
    page.wait_for_url("**/batches/")
    assert study.rounds.get().draws.count() == 12
    # The form starts afresh, so that it agrees with its preview.
    page.go_back()
    expect(preview.get_by_role("cell", name=posts.input_value())).to_be_visible()
