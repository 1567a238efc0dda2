import http.client
import json
import subprocess
import zipfile

import pytest

from annotation.errors import Refused
from annotation.exporting import rows
from tests.support.cast import add_posts, client_of
from tests.support.site import XENOWEB, Site
from xenoweb.commands.output import check_destination, write_output


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"), LC_ALL="C", PYTHONIOENCODING="ascii")
    lines = "".join(f"{number},café 😀 {number},xenophobic\n" for number in range(2000))
    (site.folder / "posts.csv").write_text(f"id,text,label\n{lines}", encoding="utf-8")
    site.run("import", site.folder / "posts.csv", "--study", "S")
    return site


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_is_quiet(site):
    command = [*XENOWEB, "export", "--study", "S", "--format", "jsonl"]
    with subprocess.Popen(
        command, env=site.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as export:
        assert json.loads(export.stdout.readline())["text"] == "café 😀 0"
        export.stdout.close()
        assert export.stderr.read() == b""


def test_releases_are_made_saved_and_compared(site):
    first, again = site.folder / "first.zip", site.folder / "again.zip"
    site.run("export", "--study", "S", "--format", "csv", "--release", "-o", first)
    assert len(zipfile.ZipFile(first).read("posts.csv").splitlines()) == 2001
    site.run("releases", "save", "v1", "--study", "S", "-o", again)
    assert again.read_bytes() == first.read_bytes()
    assert "Label changed: 0" in site.run("releases", "compare", "v1", "v1", "--study", "S").stdout
    refused = site.run("export", "--study", "S", "--release", "--features", check=False)
    assert refused.stderr == "Error: --features does not go with --release.\n"


def test_the_sites_own_files_are_never_written_over(tmp_path, settings):
    settings.HOME = tmp_path
    (tmp_path / "xenoweb.sqlite3").touch()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link").symlink_to(tmp_path / "xenoweb.sqlite3")
    for name in ("xenoweb.sqlite3", "out/../xenoweb.sqlite3-wal", "secret-key", "out/link"):
        with pytest.raises(Refused, match="site's own"):
            check_destination(tmp_path / name, binary=False)
    check_destination(tmp_path / "posts.csv", binary=False)


def test_the_command_takes_the_post_filter(site):
    found = site.run("export", "--study", "S", "--search", "CAFE 1999", "--format", "exact-csv").stdout
    assert len(found.splitlines()) == 2
    reversed_days = ("--since", "2026-02-01", "--until", "2026-01-01")
    assert "before the first" in site.run("export", "--study", "S", *reversed_days, check=False).stderr


def test_a_failed_export_leaves_the_old_file_and_nothing_else(tmp_path):
    def failing():
        yield b"half"
        raise Refused("Stopped")

    (tmp_path / "old.csv").write_bytes(b"old")
    for name in ("old.csv", "new.csv"):
        with pytest.raises(Refused):
            write_output(tmp_path / name, failing())
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("old.csv", b"old")]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (tmp_path / "private").touch(mode=0o600)
    (tmp_path / "link").symlink_to("private")
    write_output(tmp_path / "link", [b"new"])
    assert ((tmp_path / "private").read_bytes(), (tmp_path / "private").stat().st_mode & 0o777) == (
        b"new",
        0o600,
    )


def test_a_download_that_breaks_half_way_does_not_look_complete(site_url, study, admin, monkeypatch):
    add_posts(study, 3)
    monkeypatch.setattr(rows, "CHUNK_SIZE", 1)
    post_rows = iter([rows.Rows.post_rows, None])
    monkeypatch.setattr(rows.Rows, "post_rows", lambda *arguments: next(post_rows)(*arguments))
    connection = http.client.HTTPConnection(site_url.removeprefix("http://"), timeout=30)
    cookie = client_of(admin).cookies["sessionid"].value
    connection.request("GET", f"/api/studies/{study.id}/export/", headers={"Cookie": f"sessionid={cookie}"})
    answer = connection.getresponse()
    assert answer.status == 200
    with pytest.raises(http.client.IncompleteRead):
        answer.read()
