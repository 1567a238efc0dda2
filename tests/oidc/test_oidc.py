import re
import time
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from tests.oidc.provider import CLIENT_ID, CLIENT_SECRET, Provider, new_key
from tests.support.cast import PASSWORD
from tests.support.site import Site

SET_UP = """
from annotation.people.invitations import invite
from annotation.studies.actions import create_study
from tests.support.cast import join
admin = join(create_study(name="Borders"), "Admin", "admin")
admin.user.email = "admin@example.org"
admin.user.save()
print(invite(by=admin, roles=["admin"], group="other"))
"""


@pytest.fixture(scope="module")
def running_provider():
    with Provider() as provider:
        yield provider
        provider.shutdown()


@pytest.fixture
def provider(running_provider):
    running_provider.reset()
    return running_provider


@pytest.fixture(scope="module")
def site(tmp_path_factory, running_provider):
    site = Site(
        tmp_path_factory.mktemp("oidc"),
        XENOWEB_OIDC_ISSUER=running_provider.url,
        XENOWEB_OIDC_CLIENT_ID=CLIENT_ID,
        XENOWEB_OIDC_CLIENT_SECRET=CLIENT_SECRET,
    )
    try:
        site.start_web()
        site.invitation = site.python(SET_UP).strip()
        yield site
    finally:
        site.stop()


class Visitor(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.trust_env = False
        self.url = site.url

    def open(self, path):
        return self.get(self.url + path)

    def submit(self, path, **fields):
        return self.post(self.url + path, fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})

    def use_provider(self, page="/sign-in/"):
        return self.open(re.search(r'href="(/oidc/[^"]+)"', self.open(page).text)[1])

    def use_password(self):
        self.open("/sign-in/")
        self.submit("/sign-in/", username="admin", password=PASSWORD)

    @property
    def username(self):
        found = re.search(r"Your username is <strong>(.+?)<", self.open("/account/").text)
        return found and found[1]

    @property
    def studies(self):
        return [study["name"] for study in self.open("/api/studies/").json()["results"]]


def test_a_new_account_has_no_study_until_it_accepts_an_invitation(site, provider):
    visitor = Visitor(site)
    landing = visitor.use_provider(site.invitation)
    assert landing.url == site.url + site.invitation
    assert "Expert 7" in landing.text
    assert visitor.studies == []
    visitor.submit(site.invitation, this_account="")

    provider.claims |= {"name": "Renamed", "email": "new@example.org"}
    later = Visitor(site)
    later.use_provider()
    assert (later.username, later.studies) == (visitor.username, ["Borders"])


def test_the_name_and_address_of_an_existing_account_do_not_open_it(site, provider):
    provider.claims = {"sub": "admin", "preferred_username": "admin", "email": "admin@example.org"}
    visitor = Visitor(site)
    visitor.use_provider()
    assert visitor.username.startswith("member-")
    assert visitor.studies == []


def test_a_signed_in_person_can_link_the_provider(site, provider):
    owner, later = Visitor(site), Visitor(site)
    owner.use_password()
    assert "Link my account" in owner.open("/account/").text
    assert "It is linked" in owner.submit("/oidc/sign-in/?next=/account/").text
    later.use_provider()
    assert later.username == "admin"


def test_merely_following_the_sign_in_link_links_nothing(site, provider):
    owner, later = Visitor(site), Visitor(site)
    owner.use_password()
    owner.open("/oidc/sign-in/")
    later.use_provider()
    assert later.username.startswith("member-")


def test_a_link_that_is_taken_or_cancelled_leaves_the_person_signed_in(site, provider):
    Visitor(site).use_provider()
    owner = Visitor(site)
    owner.use_password()
    assert "already opens another" in owner.submit("/oidc/sign-in/").text
    provider.cancels = True
    assert "did not work" in owner.submit("/oidc/sign-in/").text
    assert owner.username == "admin"


@pytest.mark.parametrize(
    "claims",
    [
        {"aud": "xenoweb-2"},
        {"iss": "another"},
        {"exp": 1},
        {"nonce": "stale"},
        {"sub": ""},
        {"aud": [CLIENT_ID, "other"], "azp": "other"},
        {"nbf": 2**32},
    ],
)
def test_a_token_with_a_wrong_claim_is_refused(site, provider, claims):
    provider.claims |= claims
    visitor = Visitor(site)
    assert "did not work" in visitor.use_provider().text
    assert visitor.username is None


def test_a_clock_that_is_a_little_ahead_and_a_refused_profile_stop_nobody(site, provider):
    provider.claims |= dict.fromkeys(["iat", "nbf"], int(time.time()) + 90) | {"azp": CLIENT_ID}
    provider.refuses_userinfo = True
    visitor = Visitor(site)
    visitor.use_provider()
    assert visitor.username.startswith("member-")


def test_behind_a_proxy_that_rewrites_the_host_the_provider_gets_the_public_address(tmp_path, site, provider):
    oidc = {name: value for name, value in site.environment.items() if name.startswith("XENOWEB_OIDC")}
    proxied = Site(tmp_path, XENOWEB_URL="http://xenoweb.example.org", **oidc)
    try:
        proxied.start_web()
        visitor = Visitor(proxied)
        asked = visitor.get(f"{proxied.url}/oidc/sign-in/", allow_redirects=False).headers["Location"]
        assert parse_qs(urlsplit(asked).query)["redirect_uri"] == [
            "http://xenoweb.example.org/oidc/callback/"
        ]
        back = visitor.get(asked, allow_redirects=False).headers["Location"]
        visitor.open(back.removeprefix("http://xenoweb.example.org"))
        assert visitor.username.startswith("member-")
    finally:
        proxied.stop()


def test_a_token_signed_with_another_key_is_refused(site, provider):
    provider.signing_key = new_key()
    visitor = Visitor(site)
    assert "did not work" in visitor.use_provider().text
    assert visitor.username is None


def test_an_outage_locks_nobody_out(site, provider):
    provider.down = True
    visitor, owner = Visitor(site), Visitor(site)
    for _ in range(10):
        assert "did not work" in visitor.use_provider().text
    owner.use_password()
    assert owner.username == "admin"
    provider.down = False
    visitor.use_provider()
    assert visitor.username.startswith("member-")


def test_switched_off_it_is_neither_imported_nor_offered(embedded_site):
    printed = embedded_site.python(
        "import sys; from django.test import Client\n"
        "page = Client(headers={'host': 'localhost'}).get('/sign-in/')\n"
        "print(page.status_code, 'institution' in page.text, 'mozilla_django_oidc' in sys.modules)"
    )
    assert printed.split() == ["200", "False", "False"]


def test_half_a_configuration_is_refused_at_start(tmp_path, provider):
    done = Site(tmp_path, XENOWEB_OIDC_ISSUER=provider.url).run("admin-link", check=False)
    assert done.returncode == 1
    assert "XENOWEB_OIDC_CLIENT_ID" in done.stderr
