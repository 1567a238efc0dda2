"""Every route, by every method, for every kind of visitor. A new route fails here until it is listed."""

import json
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from annotation.models import Study
from annotation.people.members import add_member
from annotation.studies.actions import create_study
from modeling.site.models import VersionPattern
from tests.support.cast import client_of, join
from tests.support.routes import addresses, all_routes

pytestmark = pytest.mark.django_db

EXPERT, REVIEWER, ADMIN = {"expert"}, {"reviewer"}, {"admin"}
OVERSEERS = REVIEWER | ADMIN
MEMBERS = EXPERT | OVERSEERS
SIGNED_IN = MEMBERS | {"outsider"}
ANYONE = SIGNED_IN | {"stranger"}
NOBODY = set()

# Who may read, who may write, and the routes.
RULES = [
    (ANYONE, ANYONE, "language health sign-in sign-out join password-reset api-schema api-docs"),
    (SIGNED_IN, SIGNED_IN, "account tokens api-tokens"),
    (SIGNED_IN, NOBODY, "home api-studies"),
    # The token and the label are somebody else's.
    (NOBODY, NOBODY, "token-revoke api-token label-change"),
    (NOBODY, NOBODY, "archive-open"),  # For site admins only.
    (MEMBERS, MEMBERS, "study guidelines guidelines-version"),
    (OVERSEERS, ADMIN, "meeting"),
    (MEMBERS, ADMIN, "api-study api-guidelines api-codebook"),
    (EXPERT, EXPERT, "label my-labels api-labels api-queue"),
    (REVIEWER, REVIEWER, "review review-queue review-cards api-review api-decisions"),
    (
        OVERSEERS,
        OVERSEERS,
        """dashboard api-overview agreement api-agreement posts post explanation api-posts api-post
        findings api-findings api-findings-file
        api-post-history api-post-comments api-explanation model version version-file themes patterns
        patterns-file pattern try-text api-try-text experiment experiment-run experiment-file
        api-post-count""",
    ),
    (
        OVERSEERS,
        ADMIN,
        """api-train api-model-setup api-themes api-pattern-ban api-versions api-version api-version-activate
        api-version-file api-patterns api-patterns-file api-experiments api-experiment api-experiment-file
        api-option-themes""",
    ),
    (
        ADMIN,
        ADMIN,
        """settings study-delete api-study-delete log api-log guidelines-edit
        codebook codebook-starter question question-new question-preview question-new-preview question-arrange
        people person person-password person-remove
        invitation-withdraw api-members api-member api-invitations job job-cancel api-jobs api-job
        batches batch-new batch batches-take-back batch-take-back api-batches api-batch api-batch-reassign
        batch-question round-take-back api-rounds measuring-round api-measuring
        import import-preview import-discard import-summary import-undo api-imports api-import-preview
        api-import api-import-undo export api-export releases releases-compare release-bundle api-releases
        api-release-bundle api-release-changes collections collection-new collection collection-edit
        collection-start collection-delete api-collections api-collection api-collection-start
        erase post-erase api-erasures api-post-erase model-train model-setup version-activate version-labels
        release-delete api-release archive
        api-version-labels theme-save theme-remove phrases-save pattern-ban experiment-start model-score
        theme-option judge judged-file judged-file-delete api-judge api-judged-file""",
    ),
]
ACCESS = {name: (readers, writers) for readers, writers, names in RULES for name in names.split()}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


@pytest.fixture
def study(db, demo_values):
    return Study.objects.get()


def visitor(study, kind):
    if kind == "stranger":
        return Client()
    if kind == "outsider":
        user = User.objects.create_user("outsider")
        return client_of(add_member(study=create_study(name="Other"), user=user, roles=MEMBERS))
    return client_of(join(study, kind, kind))


def ask(client, method, address):
    """The status and the content, leaving the database as it was."""
    # Enough for a write to find what it is about.
    fields = {"name": "New", "text": "Words", "key": VersionPattern.objects.first().key}
    body = (urlencode(fields), "application/x-www-form-urlencoded")
    if address.startswith("/api/"):
        body = (json.dumps(fields), "application/json")
    with transaction.atomic():
        cookies = client.cookies.copy()
        response = client.generic(method, address, *body)
        content = response.getvalue()
        client.cookies.update(cookies)
        transaction.set_rollback(True)
    sent_to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/?next=")
    return 401 if sent_to_sign_in else response.status_code, content


def test_every_route_is_known():
    assert set(all_routes()) == set(ACCESS)


@pytest.mark.parametrize("kind", sorted(ANYONE))
def test_each_visitor_reaches_exactly_their_routes(study, demo_values, kind):
    client, wrong = visitor(study, kind), []
    for name, address in addresses(demo_values).items():
        if name == "sign-out":
            continue
        readers, writers = ACCESS[name]
        for method in METHODS if name.startswith("api-") else ("GET", "POST"):
            status, _ = ask(client, method, address)
            let_in = status not in (401, 403, 404)
            if status != 405 and let_in != (kind in (readers if method == "GET" else writers)):
                wrong.append((name, method, status))
    assert not wrong, str(wrong)


def test_another_studys_things_cannot_be_reached_through_ones_own(study, demo_values):
    client, wrong = visitor(study, "outsider"), []
    through_own = addresses(demo_values | {"study_id": Study.objects.get(name="Other").id})
    for name, arguments in all_routes().items():
        if any(argument.endswith("_id") and argument != "study_id" for argument in arguments):
            statuses = {ask(client, method, through_own[name])[0] for method in METHODS}
            # An upload that is not there leads back to the list of imports.
            if statuses - {302 if name == "import-preview" else 404, 405}:
                wrong.append((name, statuses))
    assert not wrong, str(wrong)
