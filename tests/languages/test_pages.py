"""No English is left on a translated page.

The study's own words are Greek here, and every letter of a translation is turned into "ж".
So any word in Latin letters was not marked, or is missing from the catalogue.
"""

import re
from html.parser import HTMLParser

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils.translation import trans_real

from annotation.codebook.actions import add_questions
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.models import Post, SuggestionPattern
from annotation.people.accounts import issue_reset_link
from annotation.people.invitations import invite
from annotation.people.tokens import create_token
from annotation.review.actions import USUAL_REASONS, add_comment, decide
from annotation.review.queues import QUEUES
from annotation.studies import starter
from annotation.studies.actions import create_study, revise_guidelines
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out, join
from tests.support.routes import all_routes
from xenoweb.languages import TRANSLATED_ROUTES

pytestmark = pytest.mark.django_db

SPANISH = {"accept-language": "es-MX,es;q=0.9,en;q=0.5"}
SAME_IN_ANY_LANGUAGE = {"Xenoweb", "English", "Español", "Enter", "Esc", "xenoweb", "admin", "link"}
READ_ALOUD = {"aria-label", "alt", "title", "placeholder", "data-confirm", "data-copy"}
HOSTILE = {"target": ["Refugees"], "kind": ["Contempt"], "intensity": "Open"}
# They only redirect or answer scripts.
WITHOUT_A_PAGE = {"sign-out", "language", "oidc-sign-in", "oidc-callback", "api-labels", "api-decisions"}


def disguised(text):
    return re.sub(r"(%\(\w+\)[sd]|%[sd]|\{\w*\}|<[^>]+>)|[^\W\d]", lambda found: found[1] or "ж", text)


@pytest.fixture(autouse=True)
def pseudo_language(monkeypatch, tmp_path):
    spanish = trans_real.translation("es")
    one, many = spanish.gettext, spanish.ngettext
    monkeypatch.setattr(
        spanish, "gettext", lambda text: disguised(one(text)) if text in spanish._catalog else text
    )
    monkeypatch.setattr(
        spanish, "ngettext", lambda *asked: found if (found := many(*asked)) in asked else disguised(found)
    )
    monkeypatch.setattr(starter, "ENGLISH", tmp_path / "starter.md")
    (tmp_path / "starter.es.md").write_text("## ж", encoding="utf-8")


class Words(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = set()
        self.in_script = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.in_script = tag == "script"
        for name, value in attributes:
            if name in READ_ALOUD:
                self.handle_data(value or "")

    def handle_endtag(self, tag):
        self.in_script = False

    def handle_data(self, text):
        if not self.in_script:
            self.found |= set(re.findall(r"[A-Za-zñ]{2,}", text))


class Visitor:
    """Opens pages in Spanish, and fails on any English."""

    def __init__(self, member=None):
        self.client = client_of(member) if member else Client(headers={"host": "localhost"})
        self.study = [member.study_id] if member else []

    def open(self, route, *arguments, query="", post=None, status=200):
        if not route.startswith("/"):
            in_study = "study_id" in all_routes()[route]
            route = reverse(route, args=[*(self.study if in_study else []), *arguments])
        send = self.client.get if post is None else self.client.post
        page = send(route + query, post, headers=SPANISH, follow=True)
        assert page.status_code == status
        assert "ж" in page.text
        assert Words(page.text).found - SAME_IN_ANY_LANGUAGE == set(), route + query
        return page


@pytest.fixture
def admin():
    return join(create_study(name="Μελέτη"), "Άλφα", "admin", "reviewer")


@pytest.fixture
def team(admin):
    study = admin.study
    return join(study, "Βήτα", "expert"), join(study, "Γάμα", "expert"), join(study, "Δέλτα", "reviewer")


def fill(admin, team, with_questions):
    """Posts in every state, with notes, answers, a decision and the model's reasons."""
    study, (first, second, reviewer) = admin.study, team
    hostile, harmless = {}, {}
    if with_questions:
        add_questions(study=study, by=admin, questions=STARTER_QUESTIONS)
        study.refresh_from_db()
        hostile, harmless = {"answers": HOSTILE}, {"answers": {"counter-speech": "No"}}
    posts = add_posts(study, [f"{letter * 5} λόγος" for letter in "αβγδεζη"])
    Post.objects.update(context="πριν", source_id="7", posted_at="2024-08-01T12:00Z")
    hand_out(admin, first, second, calibration=True)
    add_opinions(study, dict(zip(posts, [0.9, 0.999, 0.0001, 0.6, 0.45], strict=False)))
    SuggestionPattern.objects.update(
        clauses=[["says", "λόγος"], ["theme", "terrorism", 2], ["sounds", "anger", 0]]
    )
    for post in posts[:3]:
        answer(first, post, "xenophobic", note="σημείωση", marks=[[0, 5]], **hostile)
    answer(second, posts[0], "non-xenophobic", **harmless)
    answer(second, posts[1], "xenophobic", **hostile)
    answer(second, posts[2], "unsure")
    answer(first, posts[3], "skip", note="σημείωση")
    for expert in (first, second):
        answer(expert, posts[4], "non-xenophobic", **harmless)
    overturned = {"value": "non-xenophobic", "reason": list(USUAL_REASONS)[1], **harmless}
    decide(reviewer=reviewer, post_id=posts[2].id, revision=posts[2].revision, **overturned)
    add_comment(author=reviewer, post=posts[0], text="σχόλιο")
    Post.objects.filter(id=posts[6].id).update(erased=True, text="")
    return posts


def test_every_translated_route_is_opened_here(request):
    source = request.path.read_text(encoding="utf-8")
    assert {route for route in TRANSLATED_ROUTES - WITHOUT_A_PAGE if f'("{route}"' not in source} == set()


def test_joining_and_signing_in(admin, team):
    stranger = Visitor()
    stranger.open("sign-in")
    for _ in range(7):
        stranger.open("sign-in", post={"username": "ω", "password": "ω"})
    stranger.open("sign-in", post={"username": "ω", "password": "ω"}, status=429)
    stranger.open("account", post={"name": "ω"}, status=401)
    stranger.open("join", "used", status=404)
    link = invite(by=admin, roles=["expert", "reviewer"], group="other")
    stranger.open(link)
    Visitor(team[0]).open(link)
    stranger.open(link, post={"username": "ω ω", "password1": "123456", "password2": "123456"})
    stranger.open("password-reset", "0", "used")
    stranger.open(issue_reset_link(member=team[0], by=admin))


def test_ones_own_account(admin, team):
    visitor = Visitor(team[0])
    visitor.open("account", post={"old_password": "ω", "new_password1": "ω", "new_password2": "ψ"})
    visitor.open("account", post={"name": "Γάμα"})
    visitor.open("account", post={"name": "Ωμέγα"})
    create_token(user=team[0].user, name="κλειδί")
    visitor.open("tokens", post={"name": "άλλο"})
    visitor.open("token-revoke", team[0].user.api_tokens.first().id, post={})
    User.objects.update(is_superuser=True)
    visitor.open("home", post={"name": admin.study.name})


def test_error_pages_even_of_english_routes(team):
    visitor = Visitor(team[0])
    visitor.open("dashboard", status=403)
    visitor.open("/nowhere/", status=404)
    visitor.open("guidelines-version", 99, status=404)


def test_a_study_with_nothing_in_it(admin, team):
    Visitor(team[0]).open("study")
    Visitor(team[0]).open("my-labels", query="?show=overturned")
    for visitor in Visitor(team[2]), Visitor(admin):
        visitor.open("review")
        visitor.open("posts")


@pytest.mark.parametrize("with_questions", [False, True])
def test_an_experts_pages(admin, team, with_questions):
    posts = fill(admin, team, with_questions)
    expert = Visitor(team[0])
    expert.open("label")
    expert.open("my-labels")
    expert.open("explanation", posts[0].id)
    expert.open("guidelines")
    expert.open("label-change", team[0].labels.first().id, post={"value": "unsure"})
    revise_guidelines(by=admin, text="Νέο", based_on=admin.study.guidelines_version)
    assert "Νέο" in expert.open("label").text
    expert.open("guidelines-version", 1)


@pytest.mark.parametrize("with_questions", [False, True])
def test_a_reviewers_pages(admin, team, with_questions):
    posts = fill(admin, team, with_questions)
    reviewer = Visitor(team[2])
    for queue in QUEUES:
        reviewer.open("review-queue", queue)
    reviewer.open("review-cards", "disputes")
    for post in posts:
        reviewer.open("post", post.id)
    Visitor(admin).open("post", posts[0].id)
    for revision in (posts[0].revision - 1, posts[0].revision):
        reviewer.open("post", posts[0].id, post={"value": "xenophobic", "revision": revision})
    for query in (
        "",
        "?status=final&status=disputed&label=xenophobic&round=1&batch=1&note=on&min_score=0.5&language=ω",
        "?pattern=0",
        "?since=2024-02-02&until=2024-01-01&min_score=2&field.ω=ψ",
        "?page=2",
    ):
        Visitor(admin).open("posts", query=query)


def test_a_calibration_meeting(admin, team):
    posts = fill(admin, team, with_questions=True)
    chair = Visitor(admin)
    chair.open("meeting", 1, post={"open": "yes"})
    for _ in range(2):
        chair.open("meeting", 1, post={"post": posts[0].id, "verdict": "xenophobic", "why": "διότι"})
    assert "διότι" in Visitor(team[0]).open("guidelines").text
    Visitor(team[2]).open("meeting", 1)
