import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.jobs.worker import run_to_end
from annotation.models import Job, StoredFile
from annotation.studies.actions import create_study
from tests.importing.helpers import SAMPLES, posts_of, run_import
from tests.support.cast import client_of

ODD = b"n,words,label\n1,<b>Hello</b>,0\n2,Bye,maybe\n"


def file(content=ODD):
    return SimpleUploadedFile("posts.csv", content)


def work():
    return run_to_end(Job.objects.latest("id"))


def test_an_admin_corrects_the_preview_imports_and_undoes(study, admin):
    client, home = client_of(admin), reverse("import", args=[study.id])
    preview = client.post(home, {"file": file()}).url
    assert "no text column among n, words, label" in client.get(preview).text

    choices = {"text_column": "words", "id_column": "n", "start": ""}
    page = client.post(preview, choices).text
    assert "Say what these labels mean" in page
    assert "&lt;b&gt;Hello" in page
    assert not Job.objects.exists()

    client.post(preview, choices | {"means-" + b"maybe".hex(): "xenophobic"})
    assert "Cancel" in client.get(home).text
    work()
    assert "Added 2 posts" in client.get(home).text
    assert posts_of(study, "source_id", "label") == [("1", "non-xenophobic"), ("2", "xenophobic")]
    assert client.post(preview, choices).url == home

    entry = study.imports.get()
    assert "Undo the import" in client.get(reverse("import-summary", args=[study.id, entry.id])).text
    client.post(reverse("import-undo", args=[study.id, entry.id]))
    work()
    assert posts_of(study, "id") == []


def test_the_preview_finds_a_rare_label_at_the_end(study, admin):
    content = b"text,label\n" + b"a,0\n" * 3000 + b"b,rare\n"
    page = client_of(admin).post(reverse("import", args=[study.id]), {"file": file(content)}, follow=True)
    assert "“rare”" in page.text


def test_a_discarded_upload_leaves_the_database(study, admin):
    client = client_of(admin)
    client.post(client.post(reverse("import", args=[study.id]), {"file": file()}).url + "discard/")
    assert not StoredFile.objects.exists()


def test_the_api_previews_imports_lists_and_undoes(study, admin):
    client, imports = client_of(admin), reverse("api-imports", args=[study.id])
    preview = client.post(imports + "preview/", {"file": file(), "text_column": "words"}).json()
    assert preview["labels"][1] == {"value": "maybe", "rows": 1, "meaning": None}

    answer = client.post(imports, {"file": file(), "text_column": "words", "means": ["maybe=none"]})
    assert answer.status_code == 202
    work()
    (entry,) = client.get(imports).json()["results"]
    assert (entry["job"], entry["summary"]["added"]) == (answer.json()["id"], 2)

    assert client.post(f"{imports}{entry['id']}/undo/").status_code == 202
    work()
    assert client.post(f"{imports}{entry['id']}/undo/").status_code == 409
    assert client.post(imports, {"file": file(), "means": ["maybe=perhaps"]}).status_code == 400


@pytest.mark.parametrize("name", ["import", "api-imports"])
def test_the_list_is_for_admins_and_takes_constant_queries(study, admin, expert, name):
    client, url = client_of(admin), reverse(name, args=[study.id])
    assert client_of(expert).get(url).status_code == 403
    counts = set()
    for text in "abc":
        run_import(study, f"text\n{text}\n")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.add(len(queries))
    assert len(counts) == 1


def test_another_studys_import_is_not_found(study, admin):
    other = create_study(name="Other")
    run_import(other, "text\na\n")
    for name in ("import-undo", "api-import-undo"):
        assert (
            client_of(admin).post(reverse(name, args=[study.id, other.imports.get().id])).status_code == 404
        )


def test_the_command_creates_a_study_only_for_a_file_that_it_accepts(embedded_site):
    arguments = ("import", SAMPLES / "unknown-label.csv", "--study")
    refused = embedded_site.run(*arguments, "Refused", check=False)
    assert refused.returncode == 1
    assert 'row 3: the label "maybe"' in refused.stderr.splitlines()[-1]

    done = embedded_site.run(*arguments, "Kept", "--means", "maybe=xenophobic", "--json")
    assert json.loads(done.stdout)["added"] == 2
    code = "from annotation.models import Study; print(*Study.objects.values_list('name', flat=True))"
    assert embedded_site.python(code) == "Kept\n"
