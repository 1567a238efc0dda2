"""Backups between real installations."""

import json
import shutil
import stat
from pathlib import Path
from zipfile import ZipFile

import pytest

import annotation.migrations
from tests.support.site import Site

LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("annotation", "{latest}")]
    operations = [
        migrations.RenameField("Comment", "text", "body"),
        migrations.RunSQL("UPDATE annotation_comment SET body = 'upgraded ' || id"),
    ]
"""
READ_UPGRADED = """
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT body FROM annotation_comment")
print(cursor.fetchone()[0])
"""


def contents(site):
    return json.loads(site.python("from tests.backup.contents import show; show()"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original"))
    site.python(
        "from xenoweb.upgrade import migrate; from tests.backup.contents import fill; migrate(); fill()"
    )
    site.backup = site.folder / "site.zip"
    site.run("backup", site.backup)
    return site


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_site(request, tmp_path):
    if request.param == "sqlite":
        return Site(tmp_path / "empty")
    return Site(tmp_path / "empty", DATABASE_URL=request.getfixturevalue("postgres").new_database())


@pytest.fixture
def later_release(tmp_path):
    """The environment of a release with one more migration."""
    folder = tmp_path / "later"
    migrations = shutil.copytree(Path(annotation.migrations.__file__).parent, folder / "later_migrations")
    latest = max(migrations.glob("0*.py")).stem
    (migrations / "9000_later.py").write_text(LATER_MIGRATION.format(latest=latest))
    (folder / "sitecustomize.py").write_text(
        "from django.conf import global_settings\n"
        "global_settings.MIGRATION_MODULES = {'annotation': 'later_migrations'}"
    )
    return {"PYTHONPATH": str(folder)}


def test_every_table_survives_the_way_to_postgresql_and_back(original, postgres, tmp_path):
    team = Site(tmp_path / "team", DATABASE_URL=postgres.new_database(), XENOWEB_TIME_ZONE="Europe/Paris")
    team.run("restore", original.backup)
    team.run("backup", tmp_path / "team.zip")
    back = Site(tmp_path / "back")
    back.run("restore", tmp_path / "team.zip")
    expected = contents(original)
    assert all(expected.values())
    assert contents(team) == expected
    assert contents(back) == expected
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600


def test_a_backup_leaves_out_the_tokens_for_collecting(original, tmp_path):
    restored = Site(tmp_path)
    restored.run("restore", original.backup)
    show_token = "from annotation.models import Collection; print(bool(Collection.objects.get().token))"
    assert (original.python(show_token), restored.python(show_token)) == ("True\n", "False\n")


def test_a_site_that_was_only_started_takes_one_restore(original, empty_site):
    empty_site.run("admin-link")
    empty_site.run("restore", original.backup)
    again = empty_site.run("restore", original.backup, check=False)
    assert again.returncode == 1
    assert "never overwrites" in again.stderr
    add_study = "from annotation.studies.actions import create_study; print(create_study(name='New').id)"
    assert empty_site.python(add_study) == "7001\n"


def test_a_restore_that_fails_halfway_changes_nothing(original, empty_site, tmp_path):
    with ZipFile(original.backup) as whole, ZipFile(tmp_path / "no-posts.zip", "w") as lacking:
        for name in whole.namelist():
            lacking.writestr(name, b"" if name.endswith("annotation_post.jsonl") else whole.read(name))
    empty_site.run("admin-link")
    failed = empty_site.run("restore", tmp_path / "no-posts.zip", check=False)
    assert failed.returncode == 1
    assert "Nothing was restored" in failed.stderr.splitlines()[-1]
    left = contents(empty_site)
    assert (len(left["annotation.Invitation"]), left["annotation.Study"]) == (1, [])


def test_a_later_release_restores_the_backup_and_upgrades_it(original, empty_site, later_release):
    empty_site.environment |= later_release
    empty_site.run("admin-link")
    empty_site.run("restore", original.backup)
    assert empty_site.python(READ_UPGRADED) == "upgraded 7000\n"


def test_an_upgrade_first_leaves_a_backup_that_the_old_release_opens(original, later_release, tmp_path):
    shutil.copytree(original.folder / "home", tmp_path / "site" / "home")
    upgraded, old = Site(tmp_path / "site", **later_release), Site(tmp_path / "old")
    upgraded.run("admin-link")
    upgraded.run("backup", tmp_path / "newer.zip")
    assert "newer release" in old.run("restore", tmp_path / "newer.zip", check=False).stderr
    assert "newer release" in Site(tmp_path / "site").run("admin-link", check=False).stderr
    (automatic,) = (tmp_path / "site" / "home" / "backups").iterdir()
    old.run("restore", automatic)
    assert contents(old) == contents(original)
