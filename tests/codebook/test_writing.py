import json

import pytest
from click.testing import CliRunner
from django.urls import reverse
from playwright.sync_api import expect

from annotation.codebook.actions import set_codebook
from annotation.codebook.definition import as_definition
from annotation.codebook.stored import codebook_of
from annotation.errors import Conflict, Refused
from annotation.jobs.worker import run_to_end
from annotation.models import Study
from annotation.studies.actions import revise_guidelines
from tests.support.browser import sign_in
from tests.support.cast import add_label, add_posts, client_of
from xenoweb.commands.codebook import command

TONE = {"name": "tone", "text": "What tone?", "kind": "single", "options": ["calm", "cross", "furious"]}


def write(admin, *questions, **details):
    return set_codebook(study=admin.study, by=admin, definition={"questions": list(questions)}, **details)


def written(study):
    study.refresh_from_db()
    return as_definition(codebook_of(study))["questions"]


def test_the_command_creates_the_study_and_prints_what_it_was_given(db, tmp_path):
    file = tmp_path / "codebook.json"
    file.write_text(json.dumps({"questions": [TONE]}), encoding="utf-8-sig")
    for _ in range(2):
        assert CliRunner().invoke(command, [str(file), "--study", "New"]).exit_code == 0
    assert json.loads(CliRunner().invoke(command, ["--study", "New"]).output) == {"questions": [TONE]}
    assert Study.objects.get().guidelines_version == 2


def test_a_refused_file_leaves_no_study(db, tmp_path):
    (tmp_path / "codebook.json").write_text('{"questions": [{"name": "tone"}]}')
    result = CliRunner().invoke(command, [str(tmp_path / "codebook.json"), "--study", "New"])
    assert "“kind”" in str(result.exception)
    assert not Study.objects.exists()


def test_guidelines_and_codebook_share_versions_without_false_conflicts(admin):
    write(admin, TONE, based_on=1)
    revise_guidelines(by=admin, text="New words", based_on=1)
    assert written(admin.study) == [TONE]
    assert not codebook_of(admin.study, 1)
    with pytest.raises(Conflict):
        write(admin, based_on=1)
    write(admin, based_on=2)
    assert written(admin.study) == [TONE | {"retired": True}]


def test_merging_two_options_ends_a_dispute_between_them(admin, expert, peer):
    book = write(admin, TONE)
    [post] = add_posts(admin.study, 1)
    for rater, tone in [(expert, "cross"), (peer, "furious")]:
        add_label(rater, post, "non-xenophobic", answers=book.by_id({"tone": tone}))
    assert post.answers_disputed
    book = write(admin, TONE | {"options": ["calm", {"name": "cross", "was": ["furious"]}]})
    run_to_end(admin.study.jobs.get())
    post.refresh_from_db()
    assert (book.by_name(post.answers), post.answers_disputed) == ({"tone": "cross"}, False)


def test_the_kind_is_fixed_by_the_first_answer(admin, expert):
    write(admin, TONE)
    book = write(admin, TONE | {"kind": "scale"})
    add_label(expert, add_posts(admin.study, 1)[0], "xenophobic", answers=book.by_id({"tone": "calm"}))
    with pytest.raises(Refused, match="already has answers"):
        write(admin, TONE | {"kind": "multiple"})


def test_the_api_reads_and_writes(admin, expert):
    url = reverse("api-codebook", args=[admin.study_id])
    put = client_of(admin).put(url, {"version": 1, "questions": [TONE]}, "application/json")
    assert put.json() == client_of(expert).get(url).json() == {"version": 2, "questions": [TONE]}
    assert client_of(admin).put(url, {"version": 1, "questions": []}, "application/json").status_code == 409


def test_starter_questions_are_added_once_and_shown_to_experts(admin, expert):
    for _ in range(2):
        client_of(admin).post(
            reverse("codebook-starter", args=[admin.study_id]), {"starter": ["target", "intensity"]}
        )
    assert [question["name"] for question in written(admin.study)] == ["target", "intensity"]
    assert "Plain rejection" in client_of(expert).get(reverse("guidelines", args=[admin.study_id])).text


def test_an_admin_writes_a_question_with_a_preview_and_then_merges_its_options(admin, site_url, new_page):
    page = new_page(site_url)
    sign_in(page, "admin")
    page.goto(reverse("question-new", args=[admin.study_id]))
    page.get_by_label("Question", exact=True).fill("What <b>tone</b>?")
    page.get_by_label("Short name").fill("tone")
    for place, name in enumerate(["calm", "cross", "furious"]):
        page.get_by_role("textbox", name="Option", exact=True).nth(place).fill(name)
    expect(page.locator("#preview")).to_contain_text("furious")
    expect(page.locator("#preview h3")).to_have_text("What <b>tone</b>?")
    page.get_by_role("button", name="Add more options").click()
    page.get_by_role("textbox", name="Option", exact=True).nth(3).fill("sad")
    assert written(admin.study) == []
    page.get_by_role("button", name="Save the question").click()

    page.get_by_role("link", name="Edit").click()
    page.get_by_role("textbox", name="Option", exact=True).nth(1).fill("angry")
    third = page.get_by_role("group", name="Option 3")
    third.locator("summary").click()
    third.get_by_label("Use").select_option(label="Merge into “cross”")
    page.get_by_role("button", name="Save the question").click()
    expect(page.get_by_text("The question is saved.")).to_be_visible()
    assert written(admin.study)[0]["options"] == [
        "calm",
        {"name": "angry", "was": ["cross", "furious"]},
        "sad",
    ]


def test_an_expert_is_shown_only_the_questions_that_changed(admin, expert):
    place, aim = (TONE | {"name": name, "text": f"What {name}?"} for name in ("place", "aim"))
    write(admin, TONE, place)
    desk = reverse("label", args=[admin.study_id])
    client_of(expert).get(desk)
    write(admin, TONE, aim)
    news, _ = client_of(expert).get(desk).text.split("The whole guidelines")
    assert "What aim?" in news and "No longer asked: What place?" in news
    assert "What tone?" not in news
