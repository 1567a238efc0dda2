"""Every format holds the whole of a row, and gives it back."""

import csv
import io
import json

import openpyxl
import pandas
import pytest

from annotation.codebook.actions import set_codebook
from annotation.codebook.stored import codebook_of
from annotation.errors import Conflict
from annotation.exporting import rows
from annotation.exporting.actions import export_study
from annotation.exporting.columns import own_row
from annotation.exporting.table import Selection
from annotation.models import Decision, Draw, Post, Suggestion
from annotation.posts.filters import PostFilter
from tests.support.cast import add_label, add_opinions, add_posts

QUESTIONS = [
    {"name": "target", "text": "Against whom?", "kind": "multiple", "options": ["Muslims", "Roma"]},
    {"name": "why: really", "text": "Why?", "kind": "text"},
]


def read(study, format, **choices):
    content = b"".join(
        export_study(study=study, by=None, format=format, selection=Selection(**choices)).blocks
    )
    if format == "jsonl":
        return [json.loads(line) for line in content.splitlines()]
    if format == "label-studio":
        return json.loads(content)
    if format == "parquet":
        return (
            pandas.read_parquet(io.BytesIO(content))
            .astype(object)
            .replace({float("nan"): None})
            .to_dict("records")
        )
    if format == "xlsx":
        names, *lines = openpyxl.load_workbook(io.BytesIO(content)).active.values
        return [dict(zip(names, line, strict=True)) for line in lines]
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def chosen(answer):
    return answer if isinstance(answer, list) else [name for name in answer.split("|") if name]


@pytest.mark.parametrize("format", ["jsonl", "csv", "exact-csv", "xlsx", "parquet", "label-studio"])
def test_context_fields_answers_draws_and_first_labels_are_in_every_format(
    study, expert, peer, reviewer, format
):
    set_codebook(study=study, by=None, definition={"questions": QUESTIONS})
    study.refresh_from_db()
    study.field_names = ["place"]
    [post] = add_posts(study, ["'@ana yes"])
    by_id = codebook_of(study).by_id
    add_label(expert, post, "non-xenophobic")
    both = by_id({"target": ["Muslims", "Roma"], "why: really": "=so"})
    add_label(expert, post, "xenophobic", model_visible=True, answers=both)
    add_label(peer, post, "xenophobic", answers=by_id({"target": []}))
    roma = by_id({"target": ["Roma"]})
    Decision.objects.create(study=study, post=post, reviewer=reviewer, value="xenophobic", answers=roma)
    Post.objects.update(context="@bo No?", fields={"place": "-north"}, answers=roma)
    Draw.objects.create(round=study.rounds.create(number=3), post=post, rule="guided", probability=0.125)

    [row] = [
        own_row(found, is_csv="csv" in format) for found in read(study, format, posts=PostFilter(round=3))
    ]
    assert (row["text"], row["context"], row["fields"]) == (post.text, "@bo No?", {"place": "-north"})
    assert (int(row["round"]), row["rule"], float(row["probability"])) == (3, "guided", 0.125)
    mine, theirs = row["labels"]
    assert (mine["rater"], mine["model_visible"], theirs["model_visible"]) == ("Expert 1", True, False)
    assert mine["answers"]["why: really"] == "=so"
    targets = [chosen(holder["answers"]["target"]) for holder in (mine, theirs, row["review"], row)]
    assert targets == [["Muslims", "Roma"], [], ["Roma"], ["Roma"]]
    [first] = row["earlier_labels"]
    assert (first["rater"], first["label"], first["model_visible"]) == ("Expert 1", "non-xenophobic", False)
    assert first["date"] < mine["date"]
    assert first["date"].endswith("+00:00")


def test_exact_csv_changes_no_cell(study):
    texts = ["@ana hi", "=1+2", "'quoted", "a\rb"]
    add_posts(study, texts)
    assert [row["text"] for row in read(study, "exact-csv")] == texts


def one_theme(study):
    return ["invasion"], lambda post_ids: {post_id: [0.5] for post_id in post_ids}


def test_an_opinion_says_whether_the_model_learned_from_the_post(study, settings):
    settings.THEME_SOURCE = f"{__name__}.one_theme"
    learned, unseen = add_posts(study, 2)
    add_opinions(study, {learned: 0.9, unseen: 0.8})
    Suggestion.objects.filter(post=learned).update(held_out_score=0.3, held_out_label="non-xenophobic")
    names = [
        "model_version",
        "model_learned_from",
        "model_held_out_label",
        "model_held_out_score",
        "theme:invasion",
    ]
    assert [[row[name] for name in names] for row in read(study, "csv", explanations=True, themes=True)] == [
        ["1", "True", "non-xenophobic", "0.3", "0.5"],
        ["1", "False", "xenophobic", "0.8", "0.5"],
    ]


def test_an_export_stops_if_the_codebook_changes_under_it(study, monkeypatch):
    monkeypatch.setattr(rows, "CHUNK_SIZE", 1)
    add_posts(study, 2)
    download = export_study(study=study, by=None, format="jsonl", selection=Selection())
    set_codebook(study=type(study).objects.get(), by=None, definition={"questions": QUESTIONS})
    with pytest.raises(Conflict, match="codebook changed"):
        list(download.blocks)
