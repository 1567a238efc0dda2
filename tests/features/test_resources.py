import hashlib
import io
import json
import shutil
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from modeling.features import (
    MissingResource,
    download_size,
    extract,
    feature_version,
    fetch,
    resources,
    version,
)
from modeling.features.readers import ENGLISH, MULTILINGUAL, PAPER


def release_archive(*other_files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("en_core_web_sm-3.8.0/en_core_web_sm/en_core_web_sm-3.8.0/config.cfg"))
        for name in other_files:
            tar.addfile(tarfile.TarInfo(name))
    return archive.getvalue()


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """An empty cache, no conda, and a stand-in for spaCy's releases and the model hub on loopback."""
    site = SimpleNamespace(status=200, body=release_archive(), requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            self.send_response(site.status)
            self.end_headers()
            self.wfile.write(site.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(resources, "SPACY_RELEASES", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(resources, "user_cache_path", lambda name: tmp_path / name)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(
            "huggingface_hub.hf_hub_url", lambda _, name, revision: f"{resources.SPACY_RELEASES}/{name}"
        )
        monkeypatch.delenv("XENOWEB_ENCODER", raising=False)
        monkeypatch.delenv("XENOWEB_SPACY_PIPELINE", raising=False)
        yield site
        server.shutdown()


def test_the_pipeline_is_fetched_once_however_many_ask_at_once(releases, capsys):
    with ThreadPoolExecutor(4) as threads:
        [folder] = set(threads.map(lambda _: resources.pipeline_folder(), range(8)))
    assert (folder / "config.cfg").exists()
    assert releases.requests == ["/en_core_web_sm-3.8.0/en_core_web_sm-3.8.0.tar.gz"]
    assert "Fetching the spaCy pipeline" in capsys.readouterr().err


def test_an_unreachable_pipeline_says_what_failed_and_what_to_do(releases):
    releases.status = 404
    with pytest.raises(MissingResource, match=r"en_core_web_sm.*404.*micromamba.*XENOWEB_SPACY_PIPELINE"):
        fetch()


@pytest.mark.parametrize("damage", [lambda body: body[:40], lambda body: body[:-8] + bytes(4) + body[-4:]])
def test_a_cut_or_damaged_download_is_not_cached(releases, damage):
    releases.body = damage(release_archive())
    with pytest.raises(MissingResource):
        resources.pipeline_folder()
    releases.body = release_archive()
    assert (resources.pipeline_folder() / "config.cfg").exists()


def test_an_archive_writes_nothing_outside_its_folder(releases, tmp_path):
    releases.body = release_archive("../../../climbed", str(tmp_path / "absolute"))
    with pytest.raises(MissingResource, match="outside the destination"):
        resources.pipeline_folder()
    assert [path.name for path in tmp_path.iterdir()] == ["xenoweb"]


def test_a_cached_pipeline_that_does_not_load_is_fetched_again(request, monkeypatch):
    expected, whole = extract(["Hello there, world."]), resources.pipeline_folder()
    request.getfixturevalue("releases")
    damaged = resources.pipeline_folder()
    monkeypatch.setattr(
        resources, "_download_pipeline", lambda _, scratch: shutil.copytree(whole, scratch / "new")
    )
    assert extract(["Hello there, world."]) == expected
    assert (damaged / "meta.json").exists()


def test_the_english_reader_needs_no_download(releases):
    fetch(ENGLISH)
    assert (download_size(ENGLISH), releases.requests) == (0, [])


@pytest.fixture
def hub(releases, monkeypatch):
    releases.body = b"tokens"
    digests = dict.fromkeys(resources.ENCODER_SHA256, hashlib.sha256(b"tokens").hexdigest())
    monkeypatch.setattr(resources, "ENCODER_SHA256", digests)
    monkeypatch.setattr(resources, "ENCODER_BYTES", 12)
    return releases


def test_the_multilingual_reader_is_fetched_once_with_its_size_and_progress(hub):
    reports = []
    assert download_size(MULTILINGUAL) == 12
    for _ in range(2):
        fetch(MULTILINGUAL, lambda *report: reports.append(report))
    assert reports == [(6, 12), (12, 12)]
    assert download_size(MULTILINGUAL) == 0


@pytest.mark.parametrize(
    ("status", "body", "cause"), [(503, b"", "could not be fetched"), (200, b"tok", "damaged")]
)
def test_a_failed_fetch_of_the_reader_says_why_and_keeps_nothing(hub, status, body, cause):
    hub.status, hub.body = status, body
    with pytest.raises(MissingResource, match=f"{cause}.*XENOWEB_ENCODER"):
        fetch(MULTILINGUAL)
    assert download_size(MULTILINGUAL) == 12


def test_a_reader_damaged_in_the_cache_is_fetched_again(hub):
    table = resources.token_folder(MULTILINGUAL) / resources.TABLE
    table.write_bytes(b"tokenz")
    fetch(MULTILINGUAL)
    assert table.read_bytes() == b"tokens"


def test_folders_named_by_the_settings_need_no_download(request, monkeypatch):
    expected, expected_version = extract(["Hello there, world."]), feature_version()
    pipeline, encoder = resources.pipeline_folder(), resources.token_folder(MULTILINGUAL)
    releases = request.getfixturevalue("releases")
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(pipeline))
    monkeypatch.setenv("XENOWEB_ENCODER", str(encoder))
    fetch(PAPER)
    fetch(MULTILINGUAL)
    assert (extract(["Hello there, world."]), feature_version()) == (expected, expected_version)
    assert releases.requests == []


def test_a_folder_without_a_pipeline_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(tmp_path))
    with pytest.raises(MissingResource, match="holds no spaCy pipeline"):
        extract(["Hello"])


def test_another_encoder_is_refused_because_the_scores_would_be_wrong(tmp_path, monkeypatch):
    (tmp_path / "tokenizer.json").write_text("{}")
    monkeypatch.setenv("XENOWEB_ENCODER", str(tmp_path))
    with pytest.raises(MissingResource, match=r"tokenizer\.json is missing, or is not"):
        fetch(MULTILINGUAL)


def test_the_version_follows_the_reader_the_pipeline_and_the_weights(releases, tmp_path, monkeypatch):
    versions = [feature_version(reader) for reader in (ENGLISH, MULTILINGUAL, PAPER)]
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", "en_core_web_lg")
    versions.append(feature_version())

    (tmp_path / "config.cfg").touch()
    (tmp_path / "meta.json").write_text(json.dumps({"lang": "en", "name": "own", "version": "1"}))
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(tmp_path))
    versions.append(feature_version())
    assert feature_version(ENGLISH) == versions[0]

    (tmp_path / ENGLISH).mkdir()
    (tmp_path / ENGLISH / "layers.onnx").touch()
    monkeypatch.setattr(version, "WEIGHTS", tmp_path)
    versions.append(feature_version(ENGLISH))

    assert len(set(versions)) == 6
    assert releases.requests == []
