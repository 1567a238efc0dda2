"""Every page, endpoint, export and release goes through the blindness policy, routes added later too."""

import io
import zipfile

import pytest
from django.db import transaction

from annotation.exporting.actions import FORMATS
from annotation.jobs.worker import run_to_end
from annotation.models import Post, Sighting, Study, SuggestionPattern
from annotation.people.members import add_member
from annotation.posts.blindness import has_seen
from annotation.releases.actions import start_release
from tests.support.cast import add_label, client_of
from tests.support.routes import addresses
from xenoweb.demo.study import account

ALL_ROLES = ["expert", "reviewer", "admin"]
TELLTALES = (b"PEER-NOTE", b"MODEL-OPINION", b"0.987654")


@pytest.fixture
def study(db, demo_values):
    return Study.objects.get()


@pytest.fixture
def blind(study):
    return account(study, "demo-expert1")


@pytest.fixture
def post(study, blind):
    """It waits for the blind expert, and has a peer's note and a model's opinion that are easy to spot."""
    post = Post.objects.get(id=blind.assignments.filter(state="pending").first().post_id)
    add_label(study.members.create(name="Peer"), post, "unsure", note="PEER-NOTE")
    pattern = SuggestionPattern.objects.first()
    pattern.id, pattern.number, pattern.sentence, pattern.clauses = None, 9999, "MODEL-OPINION", []
    pattern.save()
    post.suggestions.update(patterns=" 9999 ", score=0.987654)
    return post


@pytest.fixture
def requests(study, post, demo_values):
    run_to_end(start_release(study=study, by=None))
    routes = addresses(demo_values | {"post_id": post.id, "release_id": study.releases.latest("id").id})
    exports = [f"?format={name}&explanations=true" for name in FORMATS if name != "arff"]
    queries = {"api-export": exports, "export": exports, "review-cards": ["", f"?post={post.id}"]}
    return [(name, address + query) for name, address in routes.items() for query in queries.get(name, [""])]


def showing_an_opinion(member, post, requests):
    """{route: whether the policy noted that it did}"""
    client, found = client_of(member), {}
    for name, address in requests:
        with transaction.atomic():
            Sighting.objects.all().delete()
            content = client.get(address).getvalue()
            if content.startswith(b"PK"):
                archive = zipfile.ZipFile(io.BytesIO(content))
                content = b"".join(map(archive.read, archive.namelist()))
            # A release has no notes, but it has the post's label.
            is_release = "release-bundle" in name and b"post_number" in content
            if is_release or any(telltale in content for telltale in TELLTALES):
                found[name] = found.get(name, True) and has_seen(member, post.id)
            transaction.set_rollback(True)
    return found


@pytest.mark.parametrize("roles", [["expert"], ALL_ROLES])
def test_nothing_shows_an_opinion_on_a_post_that_waits(study, blind, post, requests, demo_values, roles):
    blind = add_member(study=study, user=blind.user, roles=roles)
    assert showing_an_opinion(blind, post, requests) == {}
    tried = client_of(blind).post(
        addresses(demo_values)["api-try-text"], {"text": post.text}, "application/json"
    )
    assert tried.status_code in (400, 403)


def test_whatever_shows_an_opinion_on_a_skipped_post_records_it(study, blind, post, requests):
    blind = add_member(study=study, user=blind.user, roles=ALL_ROLES)
    blind.assignments.filter(state="pending").update(state="skipped")
    found = showing_an_opinion(blind, post, requests)
    assert {"post", "api-post", "review-cards", "api-export", "api-release-bundle"} <= set(found)
    assert [name for name, noted in found.items() if not noted] == []
