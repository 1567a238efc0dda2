import ssl
import subprocess
from datetime import timedelta
from shutil import which

import pytest
from django.utils import timezone

from annotation.collecting import servers, transport
from annotation.collecting.actions import save_collection, start_collection
from annotation.collecting.queries import queries_of
from annotation.errors import Refused
from annotation.models import Post
from tests.collecting.services import FakeMastodon
from tests.collecting.steps import collect, define, work_on
from tests.support.servers import require


@pytest.fixture
def collection(study, mastodon):
    keywords = {"topical_keywords": ["Illegal aliens", "#migración"], "neutral_keywords": []}
    return define(study, "mastodon", server=mastodon.url, cap=60, **keywords)


def test_hashtags_share_the_cap_and_a_later_run_takes_only_new_posts(collection, mastodon):
    mastodon.publish("illegalaliens", 100)
    mastodon.publish("migración", 5)
    assert collect(collection).result["summary"] == "Fetched 60 posts and added 60 to the study."
    assert Post.objects.filter(text__endswith="#migración", platform="mastodon").count() == 5
    mastodon.publish("illegalaliens", 2)
    assert collect(collection).result["fetched"] == 2


def test_another_server_is_read_from_its_newest_post(collection, mastodon, settings):
    mastodon.publish("migración", 50)
    collect(collection)
    other = FakeMastodon()
    try:
        settings.MASTODON_SERVERS = [other.url]
        other.publish("migración", 1, uri="https://other.invalid/statuses/1")
        save_collection(collection=collection, by=None, server=other.url)
        assert collect(collection).result["added"] == 1
    finally:
        other.stop()


def test_a_raised_cap_reaches_the_older_posts(collection, mastodon):
    mastodon.publish("migración", 100)
    collect(collection)
    save_collection(collection=collection, by=None, cap=200)
    assert collect(collection).result["added"] == 40


def test_commas_separate_keywords_and_spanish_has_its_own(study, mastodon):
    typed = ['go back, deport;"no, gracias"', "#one #two", "移民，难民"]
    collection = define(study, "mastodon", server=mastodon.url, topical_keywords=typed, language="es")
    assert [tag for tag, neutral in queries_of(collection) if not neutral] == [
        *("goback", "deport", "nogracias", "one", "two", "移民", "难民")
    ]
    assert "comida" in collection.neutral_keywords
    assert "inmigrantes" in define(study, "x", name="Other", language="es").topical_keywords


def test_html_becomes_text_and_other_languages_are_left_out(collection, mastodon):
    content = "<p>a &lt;b&gt; &amp;amp;<br>next</p><p>last\x00</p>"
    mastodon.publish("migración", 1, content=content, spoiler_text="Politics", language=None)
    mastodon.publish("migración", 1, language="de")
    collect(collection)
    post = Post.objects.get()
    assert post.text == "Politics\n\na <b> &amp;\nnext\n\nlast"
    assert (post.source_id, post.posted_at.year) == ("https://social.invalid/statuses/1", 2026)


def test_a_rate_limit_is_waited_out(collection, mastodon):
    mastodon.publish("illegalaliens", 8)
    mastodon.faults[2] = mastodon.rate_limit(200)
    job = work_on(start_collection(collection=collection, by=None))
    assert timedelta(seconds=150) < job.run_after - timezone.now() < timedelta(seconds=210)
    assert work_on(job).result["fetched"] == 8


def test_an_empty_timeline_is_explained(collection):
    assert "only to its own members" in collect(collection).result["summary"]


@pytest.mark.parametrize(
    ("fault", "explanation"),
    [
        ((401, {"error": "This method requires an authenticated user"}, {}), "only to its own members"),
        ((404, b"Not found", {}), "does not answer like a Mastodon server"),
        ((200, b"<html>A blog</html>", {}), "does not answer like a Mastodon server"),
        ((200, {"some": "object"}, {}), "does not answer like a Mastodon server"),
        ((200, [{"id": "1"}], {}), "does not answer like a Mastodon server"),
        ((200, b" " * (transport.MAX_ANSWER_BYTES + 1), {}), "far too large"),
    ],
    ids=["members only", "not found", "html", "object", "no content", "huge"],
)
def test_a_wrong_answer_is_explained(collection, mastodon, fault, explanation):
    mastodon.faults[1] = fault
    assert explanation in collect(collection).error


def test_a_redirect_is_not_followed(collection, mastodon, x):
    mastodon.faults[1] = (302, b"", {"Location": x.url})
    assert "another address" in collect(collection).error
    assert x.requests == []


def test_a_slow_answer_is_given_up(collection, mastodon, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 1e-6)
    assert "did not answer" in collect(collection).error


def test_by_default_the_sites_own_network_is_never_contacted(study, mastodon, settings):
    settings.MASTODON_SERVERS = []
    address = f"127.0.0.1:{mastodon.port}"
    for server in (f"http://{address}", f"https://user@{address}", f"https://{address}/path?"):
        with pytest.raises(Refused, match="public https address"):
            define(study, "mastodon", server=server)
    assert "private network" in collect(define(study, "mastodon", server=address)).error
    with pytest.raises(Refused, match="private network"):
        servers.public_address("localhost")
    assert not servers.is_public("::ffff:127.0.0.1")
    assert mastodon.hosts == []


def test_the_checked_address_is_used_and_the_certificate_must_fit_the_name(study, tmp_path, monkeypatch):
    require(which("openssl"), "OpenSSL")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:social.test"
    subprocess.run(["openssl", *options.split(), "-out", certificate, "-keyout", key], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    service = FakeMastodon(tls)
    service.publish("migrant", 1)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    monkeypatch.setattr(transport, "public_address", lambda host: "127.0.0.1")
    try:
        right = collect(define(study, "mastodon", server=f"social.test:{service.port}"))
        wrong = collect(define(study, "mastodon", name="Other", server=f"other.test:{service.port}"))
    finally:
        service.stop()
    assert (right.result["added"], wrong.state) == (1, "failed")
    assert set(service.hosts) == {f"social.test:{service.port}"}
