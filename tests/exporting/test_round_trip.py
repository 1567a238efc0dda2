"""Export, then import into another study, gives the same posts and labels."""

import json
import uuid
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotation.erasing.actions import erase_post
from annotation.exporting.actions import export_study
from annotation.exporting.table import Selection
from annotation.importing.reading import read_records
from annotation.importing.storing import store
from annotation.jobs import queue, runner
from annotation.models import Decision, Post
from annotation.posts.state import refresh_states
from annotation.studies.actions import create_study
from tests.support.cast import add_label, add_posts

IMPORTABLE = ["jsonl", "csv", "xlsx", "parquet", "label-studio"]
PIECES = [
    *(
        "=1+2",
        "@user",
        "-",
        "+",
        "'",
        '"',
        ",",
        ";",
        "\t",
        "\n",
        "\r\n",
        "\r",
        " ",
        "\\n",
        "&amp;",
        "<r>",
        "</r>",
    ),
    *(
        "NA",
        "null",
        "007",
        "1E+18",
        "_x000D_",
        "\x01",
        "\x85",
        "\u2028",
        "\ufeff",
        "e\u0301",
        "😀",
        "مرحبا",
        "Ã©",
    ),
]
nasty = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
VERDICTS = ["xenophobic", "non-xenophobic"]
RATERS = ["Expert 1", '=Expert, "2"', "Señora: 3"]
opinions = st.tuples(st.sampled_from(RATERS), st.sampled_from([*VERDICTS, "unsure", "skip"]), nasty)
posts = st.fixed_dictionaries(
    {
        "text": nasty.filter(str.strip),
        "id": st.none()
        | st.sampled_from(["1294030472427835393", "007", "-5", "=A1", "NA", "https://a.invalid/1"]),
        "date": st.none() | st.just(datetime(2026, 3, 1, 9, 30, 5, tzinfo=UTC)),
        "imported": st.sampled_from(["", "", *VERDICTS]),
        "labels": st.lists(opinions, max_size=3),
        "decision": st.none() | st.tuples(st.sampled_from(VERDICTS), nasty),
        "later_labels": st.lists(opinions, max_size=1),
    }
)
PLAIN = dict.fromkeys(["id", "date", "decision"]) | {"imported": "", "labels": [], "later_labels": []}


def fill(study, drawn):
    raters = {name: study.members.create(name=name, group="sociology") for name in RATERS}
    for values in drawn:
        [post] = add_posts(study, [values["text"]], values["imported"])
        Post.objects.filter(id=post.id).update(
            source_id=values["id"], posted_at=values["date"], language="en"
        )
        for name, value, note in values["labels"]:
            add_label(raters[name], post, value, note=note)
        if values["decision"]:
            value, reason = values["decision"]
            Decision.objects.create(
                study=study, post=post, reviewer=raters[RATERS[0]], value=value, reason=reason
            )
            refresh_states([post])
        for name, value, note in values["later_labels"]:
            add_label(raters[name], post, value, note=note)


def exported(study, format):
    study.refresh_from_db()
    return export_study(study=study, by=None, format=format, selection=Selection())


def content_of(study):
    return [
        (
            *(row[name] for name in ("id", "text", "label", "status", "date", "language", "imported_label")),
            sorted((entry["rater"], entry["label"], entry["note"]) for entry in row["labels"]),
            row["review"] and [row["review"][name] for name in ("reviewer", "label", "reason")],
        )
        for row in map(json.loads, b"".join(exported(study, "jsonl").blocks).splitlines())
    ]


def copy_of(study, format, folder):
    download = exported(study, format)
    path = folder / download.name
    path.write_bytes(b"".join(download.blocks))
    copy = create_study(name=uuid.uuid4().hex)
    job = runner.claim(queue.enqueue(study=copy, kind="import", title="Import", by=None).id)
    store(job, read_records(path, path.name))
    return copy


@pytest.mark.parametrize("format", IMPORTABLE)
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(
    drawn=st.lists(
        posts, min_size=1, max_size=5, unique_by=(lambda post: post["id"] or "".join(post["text"].split()))
    )
)
@example(drawn=[PLAIN | {"text": f"{piece}{number}{piece}"} for number, piece in enumerate(PIECES)])
@example(drawn=[PLAIN | {"text": "<r>_x000D_\x01</r>"}])
def test_export_then_import_gives_the_same_posts_and_labels(db, tmp_path, format, drawn):
    study = create_study(name=uuid.uuid4().hex)
    fill(study, drawn)
    assert content_of(copy_of(study, format, tmp_path)) == content_of(study)


@pytest.mark.parametrize("format", IMPORTABLE)
def test_near_copies_and_erased_posts_come_back(study, expert, tmp_path, format):
    original, copy, erased = add_posts(study, ["Go home", "go home!", "Deleted"])
    Post.objects.filter(id=copy.id).update(same_as=original, status="duplicate")
    Post.objects.filter(id=erased.id).update(source_id="17")
    add_label(expert, original, "xenophobic")
    add_label(expert, erased, "non-xenophobic")
    erase_post(study=study, by=None, post=erased)
    assert content_of(copy_of(study, format, tmp_path)) == content_of(study)
