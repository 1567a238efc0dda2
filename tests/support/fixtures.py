"""Fixtures for every test. Loaded once Django is set up."""

from contextlib import ExitStack

import pytest
from django.core.management import call_command
from playwright.sync_api import expect, sync_playwright

from annotation.models import Study
from annotation.studies.actions import create_study
from tests.support.browser import chromium_path
from tests.support.cast import join
from tests.support.routes import furnish
from tests.support.servers import Postgres, Redis, require
from tests.support.site import Site
from tests.support.web_server import serving
from xenoweb.demo.study import set_up_demo

# Long, so that a busy machine fails no test.
BROWSER_TIMEOUT_MS = 60_000


@pytest.fixture
def study(db):
    return create_study(name="Study")


@pytest.fixture
def admin(study):
    return join(study, "Admin", "admin")


@pytest.fixture
def reviewer(study):
    return join(study, "Reviewer", "reviewer", group="international relations")


@pytest.fixture
def expert(study):
    return join(study, "Expert 1", "expert", group="psychology")


@pytest.fixture
def peer(study):
    return join(study, "Expert 2", "expert", group="sociology")


@pytest.fixture(scope="session")
def postgres():
    require(Postgres.installed(), "PostgreSQL")
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def redis():
    require(Redis.installed(), "Redis")
    server = Redis()
    yield server
    server.stop()


@pytest.fixture
def embedded_site(tmp_path):
    """An empty installation on SQLite. Nothing runs until the test says so."""
    site = Site(tmp_path / "embedded")
    yield site
    site.stop()


@pytest.fixture
def team_site(tmp_path, postgres, redis):
    """The same on PostgreSQL, with Celery on Redis."""
    site = Site(tmp_path / "team", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    yield site
    site.stop()


@pytest.fixture(params=["embedded_site", "team_site"])
def any_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def site_url(transactional_db):
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def chromium():
    require(chromium_path(), "Chromium")
    expect.set_options(timeout=BROWSER_TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def new_page(chromium):
    """Opens a page in a browser profile of its own. A script error or a blocked resource fails the test."""
    problems = []

    def note_policy_violation(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def watch(page):
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", note_policy_violation)

    with ExitStack() as contexts:

        def open_page(base_url, **options):
            context = contexts.enter_context(chromium.new_context(base_url=base_url, **options))
            context.set_default_timeout(BROWSER_TIMEOUT_MS)
            context.on("page", watch)
            return context.new_page()

        yield open_page
    assert problems == []


@pytest.fixture(scope="module")
def demo_values(django_db_setup, django_db_blocker):
    """A furnished demo study for a whole module, and the arguments of its routes."""
    with django_db_blocker.unblock():
        set_up_demo()
        yield furnish(Study.objects.get())
        call_command("flush", interactive=False)
