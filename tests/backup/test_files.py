"""Writing and opening the file."""

import errno
import json
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import Refused
from annotation.models import Label
from tests.support.cast import add_label, add_posts, client_of
from xenoweb.backup import manifest, writing
from xenoweb.backup.manifest import open_backup, rows_file
from xenoweb.backup.restoring import restore
from xenoweb.backup.writing import back_up

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(expert, tmp_path):
    client_of(expert)
    add_label(expert, add_posts(expert.study, 300)[0], "xenophobic")
    back_up(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def read(path):
    with open_backup(path) as (archive, found):
        return {name: archive.read(rows_file(name)).splitlines() for name in found.tables}


def with_manifest(path, change):
    with ZipFile(path) as whole, ZipFile(path.with_name("changed.zip"), "w") as changed:
        for name in whole.namelist():
            data = whole.read(name)
            changed.writestr(name, json.dumps(json.loads(data) | change) if name == manifest.NAME else data)
    return path.with_name("changed.zip")


def test_labels_saved_during_a_backup_do_not_wait_and_are_not_half_in_it(expert, tmp_path, monkeypatch):
    dump_table = writing.dump_table

    def label_a_new_post():
        add_label(expert, add_posts(expert.study, 1)[0], "xenophobic")
        connection.close()

    def dump_while_someone_labels(table, file, *choices):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(label_a_new_post).result()
        dump_table(table, file, *choices)

    add_posts(expert.study, 2)
    monkeypatch.setattr(writing, "dump_table", dump_while_someone_labels)
    back_up(tmp_path / "site.zip")
    tables = read(tmp_path / "site.zip")
    assert Label.objects.count() == len(tables)
    assert (len(tables["annotation_post"]), len(tables["annotation_label"])) == (2, 0)


def test_sessions_throttling_and_workers_are_left_out(backup):
    assert [
        name for name in read(backup) if any(word in name for word in ("session", "axes", "worker"))
    ] == []


def test_a_full_disk_keeps_the_previous_backup_and_leaves_no_litter(backup, monkeypatch):
    dump_table, before = writing.dump_table, backup.read_bytes()

    class FullDisk:
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writing, "dump_table", lambda table, _, *rest: dump_table(table, FullDisk(), *rest))
    with pytest.raises(OSError, match="No space"):
        back_up(backup)
    assert (list(backup.parent.iterdir()), backup.read_bytes()) == ([backup], before)
    assert Label.objects.count() == 1


def test_a_backup_replaces_only_another_backup(backup, study):
    add_posts(study, 1)
    back_up(backup)
    assert len(read(backup)["annotation_post"]) == 301
    notes = backup.with_name("notes.txt")
    notes.write_text("Keep me")
    for taken in (notes, backup.parent):
        with pytest.raises(Refused, match="not a Xenoweb backup"):
            back_up(taken)
    assert notes.read_text() == "Keep me"


def test_an_empty_site_does_not_replace_a_backup(tmp_path):
    back_up(tmp_path / "site.zip")
    with pytest.raises(Refused, match="Did you mean"):
        back_up(tmp_path / "site.zip")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "newer release"),
        ({"migrations": [["annotation", "9000_later"]]}, "newer release"),
        ({"tables": {"annotation_post": ["id"]}}, "match no release"),
        ({"migrations": None}, "damaged"),
    ],
)
def test_a_backup_that_this_release_cannot_read_is_refused(backup, change, cause):
    with pytest.raises(Refused, match=cause):
        restore(with_manifest(backup, change))


def test_other_files_and_cut_files_are_refused(backup):
    with ZipFile(backup.with_name("other.zip"), "w") as other:
        other.writestr("posts.csv", "text")
    for data in (b"", b"id,text\n", backup.with_name("other.zip").read_bytes(), backup.read_bytes()[:-30]):
        backup.write_bytes(data)
        with pytest.raises(Refused, match="not a Xenoweb backup"):
            restore(backup)


def test_a_flipped_bit_is_refused_or_harmless(backup):
    whole, expected = backup.read_bytes(), read(backup)

    @settings(max_examples=300)
    @given(st.integers(0, len(whole) - 1), st.integers(0, 7))
    def flip(place, bit):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << bit
        backup.write_bytes(damaged)
        try:
            assert read(backup) == expected
        except Refused as refusal:
            assert "damaged" in str(refusal)

    flip()
