import io
import json
import shutil
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from modeling.features import MissingResource, extract, feature_version, fetch, resources, version


def release_archive():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("en_core_web_sm-3.8.0/en_core_web_sm/en_core_web_sm-3.8.0/config.cfg"))
    return archive.getvalue()


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """An empty cache, no conda, and a stand-in for spaCy's releases on loopback."""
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


def test_a_broken_download_is_not_cached(releases):
    releases.body = release_archive()[:40]
    with pytest.raises(MissingResource):
        resources.pipeline_folder()
    releases.body = release_archive()
    assert (resources.pipeline_folder() / "config.cfg").exists()


def test_folders_named_by_the_settings_need_no_download(request, monkeypatch):
    expected, expected_version = extract(["Hello there, world."]), feature_version()
    pipeline, encoder = resources.pipeline_folder(), resources.encoder_folder()
    releases = request.getfixturevalue("releases")
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(pipeline))
    monkeypatch.setenv("XENOWEB_ENCODER", str(encoder))
    fetch()
    assert (extract(["Hello there, world."]), feature_version()) == (expected, expected_version)
    assert releases.requests == []


def test_a_folder_without_a_pipeline_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(tmp_path))
    with pytest.raises(MissingResource, match="holds no spaCy pipeline"):
        extract(["Hello"])


def test_another_encoder_is_refused_because_the_scores_would_be_wrong(tmp_path, monkeypatch):
    folder = shutil.copytree(resources.encoder_folder(), tmp_path / "encoder")
    (folder / "tokenizer.json").write_text("{}")
    monkeypatch.setenv("XENOWEB_ENCODER", str(folder))
    with pytest.raises(MissingResource, match=r"tokenizer\.json"):
        fetch()


def test_the_version_follows_the_pipeline_the_encoder_and_the_weights(releases, tmp_path, monkeypatch):
    versions = [feature_version()]
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", "en_core_web_lg")
    versions.append(feature_version())

    (tmp_path / "config.cfg").touch()
    (tmp_path / "meta.json").write_text(json.dumps({"lang": "en", "name": "own", "version": "1"}))
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(tmp_path))
    versions.append(feature_version())

    monkeypatch.setitem(resources.ENCODER_SHA256, "tokenizer.json", "another")
    versions.append(feature_version())
    monkeypatch.setattr(version, "WEIGHTS", tmp_path / "meta.json")
    versions.append(feature_version())

    assert len(set(versions)) == 5
    assert releases.requests == []
