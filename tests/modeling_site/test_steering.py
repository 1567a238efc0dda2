"""Themes, phrases and settings, changed by several people and on old pages."""

from annotation.codebook.actions import add_questions
from annotation.codebook.stored import codebook_of
from annotation.models import Post
from modeling.site import option_themes
from modeling.site.labels import lesson_of
from modeling.site.models import Setup
from modeling.site.setup import change_setup, save_theme
from tests.modeling_site.steps import send
from tests.support.browser import sign_in

HOUSING = ["They take our flats", "No homes left for locals", "They jump the housing queue"]
SCHOOLS = ["They fill our schools", "No desks left for ours", "Classes are overrun"]


def test_a_name_that_is_taken_is_refused_and_a_rename_leaves_one_theme(study, admin):
    save_theme(by=admin, name="housing", sentences=HOUSING)
    save_theme(by=admin, name="schools", sentences=SCHOOLS)
    for replaces in ("", "schools"):
        page = send(
            admin, "post", "theme-save", name="Housing", sentences="\n".join(SCHOOLS), replaces=replaces
        )
        assert "already a theme called “housing”" in page.text and SCHOOLS[0] in page.text
    send(admin, "post", "theme-save", name="Homes", sentences="\n".join(HOUSING), replaces="housing")
    assert Setup.objects.of(study).themes == {"homes": HOUSING, "schools": SCHOOLS}
    send(admin, "post", "api-themes", name="homes", sentences=SCHOOLS)
    assert Setup.objects.of(study).themes["homes"] == SCHOOLS


def test_the_address_of_a_form_with_an_error_can_be_returned_to(admin):
    for name in ("theme-save", "phrases-save", "model-setup", "model-train"):
        assert send(admin, "get", name).status_code == 200
    assert not admin.study.jobs.exists()


def test_pages_keep_what_is_typed_and_what_a_colleague_saved(site_url, study, admin, labelled, new_page):
    change_setup(by=admin, added_phrases=["go home", "too many"])
    Setup.objects.write(study, banned_patterns={"abc-def": "says “law”"})
    page = new_page(site_url)
    sign_in(page, admin.user.username)
    page.goto(f"/studies/{study.id}/model/themes/")
    change_setup(by=admin, added_phrases=["go home", "too many", "open borders"], banned_phrases=["law"])

    page.get_by_label("Phrases to consider").fill("go home\nsend them back")
    page.get_by_label("Name of the theme").fill("Housing")
    page.get_by_label("Example sentences", exact=True).fill("Only one")
    page.get_by_role("button", name="Save the theme").click()
    page.get_by_text("at least 3 different").wait_for()
    page.get_by_role("button", name="Lift the ban").click()
    page.get_by_text("The ban is lifted").wait_for()
    page.get_by_label("Example sentences", exact=True).fill("\n".join(HOUSING))
    page.get_by_role("button", name="Save the theme").click()
    page.get_by_text("Housing (3 sentences)").wait_for()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Saved. To make").nth(1).wait_for()
    setup = Setup.objects.of(study)
    assert (setup.added_phrases, setup.banned_phrases) == (
        ["go home", "open borders", "send them back"],
        ["law"],
    )

    page.goto(f"/studies/{study.id}/model/")
    change_setup(by=admin, recipe="paper")
    page.get_by_label("Retrain by itself").fill("500")
    page.keyboard.press("Enter")
    page.get_by_text("Saved. The next training").wait_for()
    setup = Setup.objects.of(study)
    assert (setup.retrain_after, setup.recipe, study.jobs.count()) == (500, "paper", 0)


def test_an_option_with_enough_settled_posts_becomes_a_theme(study, labelled, admin):
    kinds = {"name": "kind", "kind": "multiple", "options": ["Threat", "Insult"], "when": "xenophobic"}
    add_questions(study=study, by=admin, questions=[kinds])
    study.refresh_from_db()
    hostile, fewest = [post.id for post in labelled[:30]], option_themes.FEWEST_POSTS
    for option, posts in (("Threat", hostile[:fewest]), ("Insult", hostile[fewest:25])):
        Post.objects.filter(id__in=posts).update(answers=codebook_of(study).by_id({"kind": [option]}))

    refused = send(admin, "post", "api-option-themes", question="kind", option="insult")
    assert "“kind: Insult” has 5" in refused.json()["detail"]
    send(admin, "post", "theme-option", question="kind", option="Threat", used="true")
    assert "Stop using" in send(admin, "get", "themes").text
    # Five xenophobic posts have no answer yet. The others were never asked, and do not show it.
    shown = lesson_of(study, "compact", "english").option_themes["kind: Threat"]
    assert shown == {post.id: post.id in hostile[:fewest] for post in labelled if post.id not in hostile[25:]}
    stopped = send(admin, "post", "api-option-themes", question="kind", option="Threat", used=False)
    assert stopped.json()["option_themes"] == []
