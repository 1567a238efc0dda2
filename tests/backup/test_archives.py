"""One study, saved and opened again beside others."""

import json
import lzma
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation.batches.actions import create_batches
from annotation.batches.plan import Plan
from annotation.codebook.actions import add_questions
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.errors import Conflict, Refused
from annotation.exporting.actions import export_study
from annotation.exporting.table import Selection
from annotation.jobs import runner
from annotation.jobs.worker import run_to_end
from annotation.models import Job, Post, Study, Suggestion
from annotation.posts.filters import PostFilter
from annotation.releases.actions import download_release, start_release
from annotation.studies.actions import create_study
from tests.importing.helpers import run_import
from tests.support.cast import add_opinions, add_posts, answer, client_of, join
from xenoweb.backup import manifest, schema
from xenoweb.backup.archiving import archive_study
from xenoweb.backup.opening import open_archive
from xenoweb.backup.study_tables import HIDDEN_IDS, LEFT_OUT, path_to_study, rows_of

RELEASED = Path(__file__).parents[1] / "upgrade" / "fixtures" / "0.1.0"
TABLES = schema.lasting(list(apps.get_models(include_auto_created=True)))
# A new column of these kinds goes here, or into HIDDEN_IDS if it holds ids of rows.
WITHOUT_IDS = """
    study.field_names guidelines.codebook member.former_names member.roles post.fingerprint post.split_key
    post.fields post.answers storedframe.rates collection.topical_keywords collection.neutral_keywords
    storedfile.size import.summary label.answers label.marks decision.answers suggestionpattern.clauses
    suggestion.spans setup.themes setup.option_themes setup.added_phrases setup.banned_phrases
    setup.banned_patterns version.metrics version.settings version.keywords version.report
    versionpattern.items versionpattern.clauses versionpattern.evidence experiment.summary
    experiment.tree_search experiment.failures experiment.figures
"""


def test_every_table_and_every_id_is_accounted_for():
    for table in TABLES:
        name = table._meta.db_table
        if name not in LEFT_OUT:
            assert path_to_study(table), name
            for field in table._meta.fields:
                if field.get_internal_type() in ("JSONField", "BigIntegerField"):
                    without_ids = f"{table._meta.model_name}.{field.name}" in WITHOUT_IDS.split()
                    assert without_ids or field.column in HIDDEN_IDS.get(name, {}), f"{name}.{field.name}"


@pytest.fixture
def worked_on(transactional_db, study, admin, expert):
    add_posts(create_study(name="Other"), ["Not ours"])
    run_import(study, "id,text\n" + "".join(f"{number},Post {number} of ours\n" for number in range(60)))
    study.refresh_from_db()
    posts = list(Post.objects.of(study).order_by("id"))
    Post.objects.filter(id=posts[0].id).update(same_as=posts[-1], status="duplicate")
    add_opinions(study, {post: 0.9 - number / 100 for number, post in enumerate(posts)})
    Suggestion.objects.update(similar=[posts[1].id])
    imported = PostFilter(import_id=study.imports.get().id)
    create_batches(
        by=admin, plan=Plan(experts=[expert], posts=40, post_filter=imported, batches_each=1), seed=0
    )
    for number, assignment in enumerate(expert.assignments.order_by("id")[:35]):
        answer(expert, assignment.post, "non-xenophobic" if number % 4 else "xenophobic")
    add_questions(study=study, by=None, questions=STARTER_QUESTIONS)
    study.refresh_from_db()
    run_to_end(start_release(study=study, by=admin))
    return study


def content_of(study):
    download = export_study(study=study, by=None, format="jsonl", selection=Selection(explanations=True))
    rows = [json.loads(line) for line in b"".join(download.blocks).splitlines()]
    first = rows[0]["post_number"]
    numbers = ("post_number", "duplicate_of")
    return [row | {name: row[name] and row[name] - first for name in numbers} for row in rows]


def counts_of(study):
    kept = [table for table in TABLES if table._meta.db_table not in {*LEFT_OUT, "annotation_event"}]
    return {table._meta.db_table: rows_of(table, study.id).count() for table in kept}


def test_a_study_opens_whole_beside_its_original(worked_on, admin, tmp_path):
    file = tmp_path / "study.zip"
    file.write_bytes(client_of(admin).post(f"/studies/{worked_on.id}/archive/").getvalue())
    with ZipFile(file) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert admin.user.password.encode() not in everything
    assert b"Not ours" not in everything
    with pytest.raises(Conflict, match="already a study"):
        open_archive(file)

    site_admin = Client()
    site_admin.force_login(User.objects.create_superuser("root"), "django.contrib.auth.backends.ModelBackend")
    counts = counts_of(worked_on)
    with file.open("rb") as upload:
        assert site_admin.post("/open-archive/", {"file": upload, "name": "Copy"}).status_code == 302
    refused = site_admin.post("/open-archive/", {"file": SimpleUploadedFile("My posts.csv", b"text")})
    assert "My posts.csv is not a Xenoweb backup or archive" in refused.text
    copy = Study.objects.get(name="Copy")
    assert counts_of(copy) == counts_of(worked_on) == counts
    assert content_of(copy) == content_of(worked_on)
    findings = [site_admin.get(f"/api/studies/{one.id}/findings/").json() for one in (worked_on, copy)]
    assert findings[0]["share"] == findings[1]["share"] > 0
    assert PostFilter.from_options(copy.rounds.get().post_filter).posts(copy).count() == 60
    assert Post.objects.get(id=Suggestion.objects.of(copy)[0].similar[0]).study == copy
    releases = [
        download_release(release=one.releases.get(), by=None, with_text=False) for one in (worked_on, copy)
    ]
    assert list(releases[0].blocks) == list(releases[1].blocks)

    expert = copy.members.get(name="Expert 1")
    assert (expert.user.username, expert.user.has_usable_password()) == ("expert1-2", False)
    assert len(client_of(expert).get(f"/api/studies/{copy.id}/queue/").json()["posts"]) == 5
    assert add_posts(worked_on, 1)[0].id > copy.last_post_id


def rewritten(source, target, change):
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_an_archive_with_a_wrong_row_leaves_no_study(worked_on, tmp_path):
    archive_study(study=worked_on, by=None, path=tmp_path / "study.zip")

    def cut_posts(name, content):
        return content[: content.index(b"\n") + 1] if "annotation_post." in name else content

    with pytest.raises(Refused, match="was not opened"):
        open_archive(rewritten(tmp_path / "study.zip", tmp_path / "bad.zip", cut_posts), name="Copy")
    runner.run(Job.objects.get(kind=Study.DELETION_JOB).id)
    assert sorted(Study.objects.values_list("name", flat=True)) == ["Other", "Study"]
    assert Post.objects.count() == 61


def test_a_study_of_an_earlier_release_is_upgraded_as_it_opens(transactional_db, tmp_path):
    backup = tmp_path / "backup.zip"
    backup.write_bytes(lzma.decompress((RELEASED / "backup.zip.xz").read_bytes()))
    with pytest.raises(Refused, match="whole site"):
        open_archive(backup)
    with ZipFile(backup) as archive:
        columns = json.loads(archive.read(manifest.NAME))["tables"]["annotation_study"]
        old = dict(zip(columns, json.loads(archive.read("tables/annotation_study.jsonl")), strict=True))

    def as_archive(name, content):
        return json.dumps(json.loads(content) | {"study": old["name"]}) if name == manifest.NAME else content

    add_posts(create_study(name="Other"), 3)
    study = open_archive(rewritten(backup, tmp_path / "old.zip", as_archive))
    assert Post.objects.of(study).count() == old["post_count"]
    version = apps.get_model("modeling", "Version").objects.active(study)
    assert set(version.held_out()) <= set(Post.objects.of(study).values_list("id", flat=True))
    assert client_of(join(study, "New", "admin")).get(f"/studies/{study.id}/model/").status_code == 200
