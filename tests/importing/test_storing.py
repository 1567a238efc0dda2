import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.errors import Conflict, Refused
from annotation.importing import storing
from annotation.importing.actions import discard_stale_uploads, upload_file
from annotation.importing.records import Record
from annotation.importing.undoing import start_undo
from annotation.jobs import queue, runner
from annotation.jobs.worker import run_to_end
from annotation.models import Assignment, Batch, Job, Label, Post, StoredFile, Suggestion, files
from annotation.releases.actions import start_release
from tests.importing.helpers import posts_of, queue_import, run_import
from tests.support.cast import add_label

HEADER = "id,text,annotator,label\n"
RATED = HEADER + "1,a,A,1\n2,b,A,0\n3,c,A,1\n1,a,B,1\n2,b,B,0\n3,c,B,0\n"


@pytest.fixture(autouse=True, params=[2, 4000], ids=["small chunks", "one chunk"])
def chunk_size(request, monkeypatch):
    monkeypatch.setattr(storing, "CHUNK_ROWS", request.param)


def undo(study, entry):
    run_to_end(start_undo(entry=entry, by=None))
    study.refresh_from_db()


def test_raters_rows_need_not_be_adjacent(study):
    summary = run_import(study, RATED)
    assert (summary["added"], summary["labels"], summary["repeated"]) == (3, 6, 0)
    assert posts_of(study, "status") == ["provisional", "final", "disputed"]
    assert list(study.members.values_list("name", "user")) == [("A", None), ("B", None)]
    assert not Label.objects.filter(model_visible=True).exists()


def test_a_later_file_adds_labels_to_the_same_posts_and_raters(study):
    run_import(study, HEADER + "1,a,A,1\n2,b,,\n3,c,,\n")
    summary = run_import(study, HEADER + "1,a,A,1\n1,a,B,0\n2,b,a,0\n3,c,,1\n")
    assert (summary["added"], summary["labels"], summary["labelled"], summary["repeated"]) == (0, 2, 1, 1)
    assert posts_of(study, "status") == ["disputed", "final", "final"]
    assert study.members.count() == 2


def test_a_refused_file_leaves_no_post_label_or_rater(study):
    run_import(study, "id,text\n1,a\n")
    with pytest.raises(Refused, match="row 8"):
        run_import(study, RATED + "4,d,B,maybe\n")
    assert list(Post.objects.values_list("text", "status")) == [("a", "unlabelled")]
    assert not Label.objects.exists()
    assert not study.members.exists()


@pytest.mark.parametrize("in_one_file", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("1,a,,\n", "1,other,,\n", "another text"),
        ("1,a,,1\n", "1,a,,0\n", "labelled non-xenophobic here"),
        (",a,A,1\n", ",a,A,0\n", "A says non-xenophobic here"),
    ],
)
def test_contradictions_are_refused_unless_the_admin_keeps_the_first(
    study, first, second, cause, in_one_file
):
    if in_one_file:
        second = first + second
    else:
        run_import(study, HEADER + first)
    with pytest.raises(Refused, match=cause):
        run_import(study, HEADER + second)
    assert "first was kept" in run_import(study, HEADER + second, keep_first=True)["notes"][0]
    assert posts_of(study, "text", "label") == [("a", "xenophobic" if first.endswith("1\n") else "")]


def test_a_files_rater_never_becomes_an_account(study, expert):
    for _ in range(2):
        summary = run_import(study, HEADER + "1,a,Expert 1,1\n")
    assert [label.rater.name for label in Label.objects.all()] == ["Expert 1 (imported)"]
    assert "has an account" in summary["notes"][0]


def test_an_erased_post_stays_erased(study):
    run_import(study, "id,text\n1,a\n,b\n")
    Post.objects.update(text="", erased=True)
    assert run_import(study, "id,text\n1,a\n,b\n")["repeated"] == 2
    assert posts_of(study, "text") == ["", ""]


@pytest.mark.parametrize("next_step", ["import", "sweep"])
def test_a_cancelled_import_shows_nothing_and_is_cleared(study, monkeypatch, next_step):
    monkeypatch.setattr(storing, "CHUNK_ROWS", 2)
    job = runner.claim(queue_import(study, RATED).id)

    def records():
        yield from (Record(text=text) for text in "abc")
        assert (Post.objects.count(), posts_of(study, "id")) == (2, [])
        queue.cancel(job)

    with pytest.raises(runner.Released):
        storing.store(job, records())
    if next_step == "import":
        assert run_import(study, "text\nb\n")["added"] == 1
    else:
        discard_stale_uploads()
        run_to_end(Job.objects.get(kind="tidy-import"))
        assert not StoredFile.objects.exists()
    assert Post.objects.count() == study.post_count == (next_step == "import")


def test_a_job_that_runs_again_after_publishing_gives_the_same_summary(study):
    job = run_to_end(queue_import(study, RATED))
    Job.objects.update(state="queued", result=None)
    assert run_to_end(Job.objects.get()).result == job.result
    assert study.imports.count() == 1


def test_only_abandoned_uploads_are_discarded(study):
    old, new = (upload_file(study=study, stream=io.BytesIO(b"text"), name="a", size=4) for _ in range(2))
    StoredFile.objects.filter(id=old.file_id).update(created_at=timezone.now() - timedelta(days=2))
    discard_stale_uploads()
    assert list(study.uploads.all()) == [new]


def test_a_stored_file_comes_back_whole(db, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 100)
    stored = StoredFile.objects.from_stream(io.BytesIO(bytes(range(256))), name="a")
    assert (b"".join(stored.chunks()), stored.size) == (bytes(range(256)), 256)


@pytest.mark.parametrize("newest", [True, False])
def test_undo_removes_posts_and_all_that_points_at_them(study, expert, newest):
    run_import(study, "id,text\n0,c\n")
    run_import(study, RATED)
    entry, post = study.imports.first(), Post.objects.get(source_id="3")
    Post.objects.filter(source_id="0").update(same_as=post, status="duplicate")
    Assignment.objects.create(
        batch=Batch.objects.create(study=study, number=1, expert=expert), expert=expert, post=post
    )
    Suggestion.objects.create(study=study, post=post, version=1)
    if not newest:
        run_import(study, "id,text\n9,z\n")

    undo(study, entry)

    left = [("0", "unlabelled")] + ([] if newest else [("9", "unlabelled")])
    assert posts_of(study, "source_id", "status") == left
    assert Post.objects.count() == study.post_count == len(left)
    assert not (Label.objects.exists() or Batch.objects.exists() or Suggestion.objects.exists())
    assert list(study.members.all()) == [expert]
    assert run_import(study, RATED)["added"] == 3


def test_undo_takes_back_labels_given_to_earlier_posts(study):
    run_import(study, "id,text\n1,a\n2,b\n")
    run_import(study, HEADER + "1,a,A,1\n2,b,,0\n")
    later, earlier = study.imports.all()
    with pytest.raises(Conflict, match="later import"):
        undo(study, earlier)
    undo(study, later)
    assert posts_of(study, "status", "label", "imported_label") == [("unlabelled", "", "")] * 2


def test_undo_is_refused_if_someone_labels_while_it_waits(study, expert):
    run_import(study, RATED)
    post = Post.objects.first()
    Assignment.objects.create(
        batch=Batch.objects.create(study=study, number=1, expert=expert), expert=expert, post=post
    )
    job = start_undo(entry=study.imports.get(), by=None)
    add_label(expert, post, "xenophobic")
    with pytest.raises(Refused, match="people have labelled"):
        run_to_end(job)
    assert (len(posts_of(study, "id")), Assignment.objects.count()) == (3, 1)


def test_undo_does_not_forget_an_erased_post(study):
    run_import(study, "id,text\n1,a\n")
    Post.objects.update(text="", erased=True)
    with pytest.raises(Conflict, match="erased"):
        undo(study, study.imports.get())


def test_a_post_from_x_with_a_new_wording_is_reported(study):
    tweets = [json.dumps({"id_str": "1", "text": text}) for text in ("a", "a, edited")]
    assert "another wording" in run_import(study, "\n".join(tweets))["notes"][0]


def test_undo_is_refused_once_the_posts_are_in_a_release(study):
    run_import(study, RATED)
    run_to_end(start_release(study=study, by=None))
    with pytest.raises(Conflict, match="a release"):
        undo(study, study.imports.get())
