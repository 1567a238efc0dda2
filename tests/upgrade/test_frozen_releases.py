"""What earlier releases wrote must open whole. Until this release is frozen, its files are made afresh."""

import json
import lzma
from importlib.metadata import version

import pytest

from modeling.recipes import Model
from tests.support.site import Site
from tests.upgrade.make_fixtures import FIXTURES, call, make_fixtures

RELEASES = sorted({version("xenoweb"), *(folder.name for folder in FIXTURES.glob("*/"))})


@pytest.fixture(scope="module", params=RELEASES)
def frozen(request, tmp_path_factory):
    folder = FIXTURES / request.param
    if not folder.exists():
        folder = tmp_path_factory.mktemp("upgrade") / request.param
        make_fixtures(folder)
    return {path.stem: lzma.decompress(path.read_bytes()) for path in folder.glob("*.xz")}


def assert_whole(site, frozen):
    found, expected = call(site, "contents"), json.loads(frozen["expected.json"])
    # A later release may fill tables of its own.
    assert found.pop("rows").items() >= expected.pop("rows").items()
    assert {name: found[name] for name in expected} == expected
    assert call(site, "broken_pages") == []


def test_the_database_opens_whole(frozen, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "xenoweb.sqlite3").write_bytes(frozen["database.sqlite3"])
    site = Site(tmp_path)
    site.run("admin-link")
    assert_whole(site, frozen)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_backup_restores_whole(frozen, database, tmp_path, request):
    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
    site = Site(tmp_path, DATABASE_URL=url)
    (tmp_path / "backup.zip").write_bytes(frozen["backup.zip"])
    site.run("restore", tmp_path / "backup.zip")
    assert_whole(site, frozen)


def test_the_archive_opens_whole(frozen, tmp_path):
    if "archive.zip" not in frozen:
        pytest.skip("This release made no archives")
    site = Site(tmp_path)
    (tmp_path / "archive.zip").write_bytes(frozen["archive.zip"])
    site.run("open-archive", tmp_path / "archive.zip")
    found, expected = call(site, "contents"), json.loads(frozen["expected.json"])
    # An archive leaves the site's own tables behind.
    del expected["rows"]
    assert {name: found[name] for name in expected} == expected


def test_the_model_file_opens_with_every_pattern(frozen):
    written = json.loads(frozen["model.json"])
    model = Model.from_json(frozen["model.json"])
    assert model.patterns
    assert model.base == written["base"]
    assert [(pattern.sentence, pattern.contribution) for pattern in model.patterns] == [
        (pattern["sentence"], pattern["contribution"]) for pattern in written["patterns"]
    ]
