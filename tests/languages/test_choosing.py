"""Whose language is used where, and what never depends on it."""

from uuid import uuid4

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.codebook.actions import add_questions
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.models import Decision, SuggestionPattern
from annotation.people.invitations import invite
from annotation.studies.actions import revise_guidelines
from tests.support.cast import PASSWORD, add_opinions, add_posts, client_of, hand_out

SPANISH = {"accept-language": "es-MX,es;q=0.9,en;q=0.5"}


def in_spanish(member, route, *arguments):
    return client_of(member).get(reverse(route, args=[member.study_id, *arguments]), headers=SPANISH)


@pytest.mark.parametrize(("browser", "language"), [("es-ES", "es"), ("fr,es;q=0.5", "es"), ("fr", "en")])
def test_the_page_follows_the_browser(db, client, browser, language):
    assert f'<html lang="{language}">' in client.get("/sign-in/", headers={"accept-language": browser}).text


def test_a_choice_outweighs_the_browser(db, client):
    page = client.post("/language/", {"language": "en", "next": "/sign-in/"}, headers=SPANISH, follow=True)
    assert "<h1>Sign in</h1>" in page.text


@pytest.mark.parametrize("route", ["dashboard", "agreement", "people", "log", "api-posts", "api-codebook"])
def test_other_pages_and_the_api_do_not_change_with_the_language(admin, route):
    add_questions(study=admin.study, by=admin, questions=STARTER_QUESTIONS)
    add_posts(admin.study, 3, imported_label="xenophobic")

    def without_secrets(page):
        return [line for line in page.text.splitlines() if "csrf" not in line.lower()]

    english = client_of(admin).get(reverse(route, args=[admin.study_id]))
    assert english.status_code == 200
    assert without_secrets(in_spanish(admin, route)) == without_secrets(english)


def test_an_explanation_is_worded_for_the_page_and_stays_english_in_the_api(admin):
    [post] = add_posts(admin.study, ["Fuera todos"])
    add_opinions(admin.study, {post: 0.9})
    SuggestionPattern.objects.update(clauses=[["says", "fuera"], ["sounds", "abusive", 2]])
    assert "Dice «fuera» y suena muy insultante" in in_spanish(admin, "explanation", post.id).text
    assert "says a telling word" in in_spanish(admin, "api-explanation", post.id).text


def test_the_log_stays_english(admin, client):
    link = invite(by=admin, roles=["expert", "reviewer"], group="other")
    account = {"first_name": "Ana", "username": "ana", "password1": PASSWORD, "password2": PASSWORD}
    client.post(link, account, headers=SPANISH)
    assert "Joined as expert and reviewer" in in_spanish(admin, "log").text


def test_a_refused_label_says_why_in_spanish(expert):
    [post] = add_posts(expert.study, 1)
    label = {"post": post.id, "value": "skip", "key": str(uuid4())}
    refusal = client_of(expert).post(
        reverse("api-labels", args=[expert.study_id]), label, "application/json", headers=SPANISH
    )
    assert refusal.json()["detail"] == "Esta publicación no está en ninguno de tus lotes."


def test_the_starter_guidelines_are_translated_until_an_admin_changes_them(admin, expert):
    assert "no es lo mismo que el racismo" in in_spanish(expert, "guidelines").text
    assert "no es lo mismo que el racismo" in in_spanish(admin, "guidelines-edit").text
    revise_guidelines(by=admin, text="Our own rules", based_on=1)
    assert "Our own rules" in in_spanish(expert, "guidelines").text


def test_a_spanish_team_stores_what_an_english_one_does(site_url, new_page, study, admin, expert, reviewer):
    book = add_questions(study=study, by=admin, questions=STARTER_QUESTIONS[2:])
    add_posts(study, ["Que se vayan"])
    hand_out(admin, expert)

    def at_work(member):
        page = new_page(site_url, locale="es-MX")
        page.goto("/")
        page.get_by_label("Nombre de usuario").fill(member.user.username)
        page.get_by_label("Contraseña").fill(PASSWORD)
        page.get_by_role("button", name="Iniciar sesión").click()
        page.get_by_role("button", name="Empezar").click()
        return page

    page = at_work(expert)
    expect(page.locator("#position")).to_contain_text("Lote 1: publicación 1 de 1")
    page.get_by_role("button", name="1 Xenófoba").click()
    page.get_by_role("button", name="Abierta").first.click()
    expect(page.locator("#saving")).to_contain_text("Todo está guardado")
    expect(page.locator("#entries")).to_contain_text("Guardada")
    label = expert.labels.get()
    assert (label.value, book.by_name(label.answers)) == ("xenophobic", {"intensity": "Open"})

    page = at_work(reviewer)
    page.get_by_role("button", name="No xenófoba").click()
    page.get_by_role("button", name="1 No", exact=True).click()
    with page.expect_response("**/decisions/"):
        page.get_by_role("button", name="Critica una política").click()
    assert Decision.objects.get().reason == "Criticises a policy, not people"
    assert "Critica una política, no a las personas" in in_spanish(expert, "my-labels").text
