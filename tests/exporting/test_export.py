import csv
import io
import json
from datetime import UTC, datetime

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import arff

from annotation.errors import Conflict, Refused
from annotation.exporting import excel, parquet, rows
from annotation.exporting.actions import FORMATS, export_study
from annotation.exporting.formulas import defuse, restore
from annotation.exporting.table import Selection
from annotation.models import Assignment, Batch, Decision, Post, Study, Suggestion, SuggestionPattern
from annotation.posts.filters import PostFilter
from annotation.posts.state import refresh_states
from annotation.studies.actions import create_study
from tests.support.cast import add_label, add_posts, client_of, join

LONG_ID = "1294030472427835393"
FORMULAS = ["=1+2", "+1 for this", "-ish", "@user thanks", "\t=A1", "  =A1", "'=A1", "<r><t>x</t></r>"]


def exported(study, format="jsonl", by=None, **choices):
    return b"".join(export_study(study=study, by=by, format=format, selection=Selection(**choices)).blocks)


def lines(study, **choices):
    return [json.loads(line) for line in exported(study, **choices).decode().splitlines()]


def csv_rows(study, **choices):
    return list(csv.DictReader(io.StringIO(exported(study, "csv", **choices).decode(), newline="")))


def decide(reviewer, post, value, reason=""):
    Decision.objects.create(study=reviewer.study, post=post, reviewer=reviewer, value=value, reason=reason)
    refresh_states([post])


def test_every_post_is_exported_in_import_order_across_chunks(study, expert, monkeypatch):
    monkeypatch.setattr(rows, "CHUNK_SIZE", 2)
    posts = add_posts(study, 3)
    add_posts(create_study(name="Other"), ["Not ours"])
    posts += add_posts(study, ["Line\u2028separator", "Last"])
    add_label(expert, posts[2], "xenophobic")
    Post.objects.create(study=study, key="k", fingerprint=1, text="Its import is still running")
    found = lines(study)
    assert [row["text"] for row in found] == [post.text for post in posts]
    assert [len(row["labels"]) for row in found] == [0, 0, 1, 0, 0]
    assert (found[0]["id"], found[0]["label"], found[0]["status"]) == (None, None, "unlabelled")


def test_labels_hold_each_raters_current_label_only(study, expert, peer, reviewer):
    changed, undone, skipped, gold = add_posts(study, 4)
    add_label(expert, changed, "unsure")
    add_label(expert, changed, "xenophobic", note="A slur", guidelines_version=1)
    add_label(peer, changed, "non-xenophobic")
    decide(reviewer, changed, "xenophobic", "It names a nationality")
    add_label(expert, undone, "xenophobic")
    add_label(expert, undone, "undo")
    add_label(expert, skipped, "skip")
    add_label(expert, gold, "xenophobic", gold=True)
    first, *others = lines(study)
    assert [(e["rater"], e["discipline"], e["label"], e["note"], e["imported"]) for e in first["labels"]] == [
        ("Expert 1", "psychology", "xenophobic", "A slur", False),
        ("Expert 2", "sociology", "non-xenophobic", "", True),
    ]
    assert (first["status"], first["review"]["reviewer"]) == ("final", "Reviewer")
    assert [row["labels"] for row in others] == [[], [], []]
    flat = csv_rows(study)[0]
    assert (flat["label:Expert 2"], flat["review_reason"]) == ("non-xenophobic", "It names a nationality")


def test_imported_labels_and_near_copies_are_marked(study):
    [original] = add_posts(study, ["Go home"], imported_label="xenophobic")
    [copy] = add_posts(study, ["go home!"])
    Post.objects.filter(id=copy.id).update(same_as=original, status="duplicate", label="xenophobic")
    first, second = lines(study)
    assert (first["imported_label"], first["labels"]) == ("xenophobic", [])
    assert (second["imported_label"], second["duplicate_of"]) == (None, first["post_number"])


def test_a_label_saved_during_the_export_never_contradicts_the_status(study, expert, monkeypatch):
    waiting = add_posts(study, 1)
    add_labels = rows.Rows.add_labels

    def label_meanwhile(*arguments):
        add_labels(*arguments)
        if waiting:
            add_label(expert, waiting.pop(), "xenophobic")

    monkeypatch.setattr(rows.Rows, "add_labels", label_meanwhile)
    [row] = lines(study)
    assert (row["status"], len(row["labels"])) == ("provisional", 1)


def test_filters_choose_posts(study, expert):
    hateful, friendly, dated = add_posts(study, 3)
    add_label(expert, hateful, "xenophobic")
    add_label(expert, friendly, "non-xenophobic")
    Post.objects.filter(id=dated.id).update(posted_at=datetime(2026, 3, 1, 23, tzinfo=UTC))
    client = client_of(join(study, "Admin", "admin"))

    def numbers(query):
        answer = client.get(f"/api/studies/{study.id}/export/?{query}")
        return [json.loads(line)["post_number"] for line in answer.getvalue().splitlines()]

    assert numbers("status=final&status=provisional") == [hateful.id, friendly.id]
    assert numbers("label=xenophobic") == [hateful.id]
    assert numbers("since=2026-03-01&until=2026-03-01") == [dated.id]
    assert numbers("since=2026-03-02") == []
    for query in ("since=2026-03-02&until=2026-03-01", "since=0001-01-01", "field.place=north"):
        assert client.get(f"/api/studies/{study.id}/export/?{query}").status_code == 400


@given(st.text("'=+-@ \t\r\na＝"))
def test_defusing_is_reversible_and_leaves_no_formula(text):
    assert restore(defuse(text)) == text
    assert not defuse(text).lstrip().startswith(("=", "+", "-", "@", "＝"))


def test_csv_is_safe_in_a_spreadsheet_and_natural_in_pandas(study):
    rater = join(study, "=Rater", "expert", "reviewer")
    plain, *_ = add_posts(study, ['\'Tis a café,\n"really"', *FORMULAS[:-1]])
    Post.objects.filter(id=plain.id).update(source_id=LONG_ID)
    add_label(rater, plain, "unsure", note="=NOTE()")
    decide(rater, plain, "xenophobic", "=REASON()")
    found = csv_rows(study)
    cells = [*found[0], *(cell for row in found for cell in row.values())]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert [restore(row["text"]) for row in found[1:]] == FORMULAS[:-1]
    first = pandas.read_csv(io.BytesIO(exported(study, "csv")), dtype=str).iloc[0]
    assert (first["id"], first["id_as_text"], first["text"]) == (LONG_ID, f"id:{LONG_ID}", plain.text)


def test_excel_keeps_ids_and_text_as_text(study):
    posts = add_posts(study, FORMULAS)
    Post.objects.filter(id=posts[0].id).update(source_id=LONG_ID)
    sheet = openpyxl.load_workbook(io.BytesIO(exported(study, "xlsx"))).active
    assert sheet["B2"].value == LONG_ID
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == [(text, "s") for text in FORMULAS]


def test_what_excel_cannot_hold_is_refused(study, admin, monkeypatch):
    add_posts(study, ["Short", "😀" * 16_384])
    answer = client_of(admin).post(f"/studies/{study.id}/export/", {"format": "xlsx"})
    assert "An Excel cell holds 32,767 characters" in answer.text
    monkeypatch.setattr(excel, "MAX_POSTS", 1)
    with pytest.raises(Refused, match="there are 2"):
        exported(study, "xlsx")


def test_parquet_has_typed_columns_across_row_groups(study, expert, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_IN_A_GROUP", 2)
    posts = add_posts(study, FORMULAS)
    when = datetime(2026, 3, 1, tzinfo=UTC)
    Post.objects.filter(id=posts[-1].id).update(source_id="007", posted_at=when)
    add_label(expert, posts[-1], "unsure")
    frame = pandas.read_parquet(io.BytesIO(exported(study, "parquet")))
    assert list(frame["text"]) == FORMULAS
    assert list(frame.iloc[-1][["id", "date", "label:Expert 1"]]) == ["007", when, "unsure"]


def two_features(study):
    return ["anger", '"go back"'], lambda post_ids: {post_id: [0.25, 1.0] for post_id in post_ids}


def test_features_reach_every_format(study, settings):
    settings.FEATURE_SOURCE = f"{__name__}.two_features"
    add_posts(study, 1, imported_label="xenophobic")
    [erased] = add_posts(study, 1)
    Post.objects.filter(id=erased.id).update(erased=True, text="")
    assert [row["features"] for row in lines(study, features=True)] == [{"anger": 0.25, '"go back"': 1}, None]
    assert [row["feature:anger"] for row in csv_rows(study, features=True)] == ["0.25", ""]
    data, _ = arff.loadarff(io.StringIO(exported(study, "arff").decode()))
    assert list(data[0]) == [0.25, 1, b"xenophobic"]
    assert data[1][-1] == b"?"


def add_opinion(study, post):
    Study.objects.filter(id=study.id).update(model_version=1)
    study.refresh_from_db()
    supports = {"support_xenophobic": 0.2, "support_other": 0.01}
    for number, contribution in [(1, 0.5), (2, -2.0)]:
        SuggestionPattern.objects.create(
            study=study,
            version=1,
            number=number,
            sentence=f"P{number}",
            contribution=contribution,
            **supports,
        )
    Suggestion.objects.create(
        study=study, post=post, version=1, label="non-xenophobic", score=0.2, patterns=" 1 2 "
    )


def test_explanations_list_the_strongest_pattern_first(study):
    post, _ = add_posts(study, 2)
    with pytest.raises(Refused, match="Train a model"):
        exported(study, explanations=True)
    add_opinion(study, post)
    with pytest.raises(Refused, match="yet to score 1 post"):
        exported(study, explanations=True)
    Post.objects.exclude(id=post.id).update(erased=True)
    assert [row["model_patterns"] for row in csv_rows(study, explanations=True)] == ["P2 (-2)\nP1 (+0.5)", ""]
    Study.objects.update(model_version=2)
    with pytest.raises(Conflict, match="model changed"):
        exported(study, explanations=True)


def test_an_admin_sees_no_opinion_on_a_post_that_waits_for_their_label(study, peer):
    lead = join(study, "Lead", "admin", "expert")
    [post] = add_posts(study, 1)
    add_label(peer, post, "xenophobic")
    add_opinion(study, post)
    batch = Batch.objects.create(study=study, number=1, expert=lead)
    Assignment.objects.create(batch=batch, expert=lead, post=post)
    [row] = lines(study, by=lead, explanations=True)
    assert (row["status"], row["label"], row["labels"], row["explanation"]) == ("withheld", None, [], None)
    assert lines(study, by=lead, posts=PostFilter(label="xenophobic")) == []
    assert "leaves out the labels" in client_of(lead).get(f"/studies/{study.id}/export/").text


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_study_exports_in_every_format(study, admin, format, settings):
    settings.FEATURE_SOURCE = f"{__name__}.two_features"
    answer = client_of(admin).get(f"/api/studies/{study.id}/export/?format={format}", HTTP_ACCEPT="text/csv")
    assert answer["Content-Disposition"] == f'attachment; filename="study{FORMATS[format].suffix}"'
    assert bool(answer.getvalue()) == (format != "jsonl")


def test_only_admins_export_and_it_is_logged(study, admin, expert, reviewer):
    for path in (f"/studies/{study.id}/export/", f"/api/studies/{study.id}/export/"):
        assert [client_of(who).get(path).status_code for who in (expert, reviewer, admin)] == [403, 403, 200]
    assert client_of(admin).get(f"/api/studies/{study.id}/export/?format=pdf").status_code == 400
    assert study.events.first().action == "Exported the posts as JSON Lines"


def test_queries_do_not_grow_with_the_posts_in_a_chunk(study, expert, django_assert_max_num_queries):
    for post in add_posts(study, 20):
        add_label(expert, post, "xenophobic")
    with django_assert_max_num_queries(12):
        exported(study, "csv")
