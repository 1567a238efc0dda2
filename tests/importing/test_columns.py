"""Fields, context, answers and groups, and what is asked where a file leaves it open."""

import io
import json
import tracemalloc

import pandas
import pyarrow
import pyarrow.parquet
import pyreadstat
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.agreement.report import agreement_of
from annotation.codebook.actions import set_codebook
from annotation.codebook.stored import codebook_of
from annotation.erasing.actions import erase_post
from annotation.errors import Refused
from annotation.exporting.actions import export_study
from annotation.exporting.table import Selection
from annotation.importing import raters
from annotation.importing.formats import text
from annotation.importing.forms import coded
from annotation.importing.options import Options
from annotation.importing.preview import preview_file
from annotation.importing.undoing import start_undo
from annotation.jobs import runner
from annotation.jobs.worker import run_to_end
from annotation.models import Job, Label, Post
from annotation.studies.actions import create_study
from tests.importing.helpers import posts_of, read_content, run_import, zipped
from tests.importing.test_reading import workbook
from tests.support.cast import add_label, add_posts, client_of

RATED = """id,text,annotator,group,label,offensive,target
1,a,Ann1,Target group,1,1,Roma|Muslims
1,a,Ann2,control,0,No,
2,b,Ann1,Target group,0,0,roma
"""
QUESTIONS = [
    {"name": "Offensive", "kind": "single", "options": ["0", "1"]},
    {"name": "target", "kind": "multiple", "options": ["Muslims", "Roma"]},
]


def test_other_columns_become_fields_unless_they_name_an_author(study):
    content = "text,place,screen_name,userId,by,parent\nYes,north,ana,7,@ana,Go?\nYes,,bo,8,@bo,Stay?\n"
    summary = run_import(study, content, context_column="parent")
    assert posts_of(study, "context", "fields") == [("Go?", {"place": "north"}), ("Stay?", {})]
    assert len(set(posts_of(study, "fingerprint"))) == 2
    assert "as they may name an author (--keep-column): screen_name, userId, by." in summary["columns"][-1]

    run_import(study, "text,place,author,thread\nNew,south,ana,t1\n", keep={"author": True, "thread": False})
    assert study.field_names == ["place", "author"]
    run_to_end(start_undo(entry=study.imports.first(), by=None))
    study.refresh_from_db()
    assert study.field_names == ["place"]


def toot(number, text, **more):
    return {
        "id": str(number),
        "uri": f"https://a.invalid/{number}",
        "content": text,
        "spoiler_text": "",
        **more,
    }


def skeet(uri, text, **more):
    return {"uri": uri, "cid": "c", "record": {"text": text, **more}}


REPLIES = {
    "X, included": {
        "data": [{"id": "2", "text": "Yes", "referenced_tweets": [{"type": "replied_to", "id": "1"}]}],
        "includes": {"tweets": [{"id": "1", "text": "Tea &amp; toast?"}]},
    },
    "X, quoted": {"id_str": "2", "full_text": "Yes", "quoted_status": {"full_text": "Tea &amp; toast?"}},
    "X, later in the file": [
        {"id_str": "2", "text": "Yes", "in_reply_to_status_id_str": "1"},
        {"id_str": "1", "text": "Tea & toast?"},
    ],
    "Mastodon": [toot(2, "Yes", in_reply_to_id="1"), toot(1, "<p>Tea &amp; toast?</p>")],
    "Mastodon, quoted": toot(2, "Yes", quote={"quoted_status": toot(1, "Tea &amp; toast?")}),
    "Bluesky": [skeet("at://b", "Yes", reply={"parent": {"uri": "at://a"}}), skeet("at://a", "Tea & toast?")],
    "Bluesky feed": {
        "feed": [{"post": skeet("at://b", "Yes"), "reply": {"parent": skeet("at://a", "Tea & toast?")}}]
    },
    "Reddit": [
        {"id": "b", "body": "Yes", "parent_id": "t3_a", "created_utc": 1709546400, "author": "ana"},
        {"id": "a", "title": "Tea & toast?", "selftext": "", "created_utc": 1709546400},
    ],
}


@pytest.mark.parametrize("source", REPLIES)
def test_the_parent_or_quoted_post_is_the_context(study, source):
    run_import(study, json.dumps(REPLIES[source]))
    assert posts_of(study, "text", "context", "fields")[0] == ("Yes", "Tea & toast?", {})


@pytest.mark.parametrize("opening", [60, 10**6])
def test_any_nested_file_is_a_table_with_dotted_names(tmp_path, monkeypatch, opening):
    monkeypatch.setattr(text, "OPENING_BYTES", opening)
    items = [
        {"doc": {"said": {"words": f"Post {n}"}, "geo": {"town": "Lima"}, "tags": ["a", "b"]}}
        for n in range(3)
    ]
    content = json.dumps({"answer": {"hits": items}}, indent=1)
    with pytest.raises(Refused, match=r"no text column among doc\.said\.words, doc\.geo\.town"):
        read_content(tmp_path, content)
    records = read_content(tmp_path, content, text_column="doc.said.words")
    assert [record.text for record in records] == ["Post 0", "Post 1", "Post 2"]
    assert records[0].fields == {"doc.geo.town": "Lima", "doc.tags": "a|b"}


@pytest.mark.parametrize(
    ("content", "question"),
    [
        ("post,message\nOne thing,Another thing\n", 'posts could be in "post" or in "message"'),
        ("post_id,comment_id,body\n1,2,a\n", 'ids could be in "post_id" or in "comment_id"'),
        ("text,label,class\na,1,0\n", 'labels could be in "label" or in "class"'),
        ("text,label\na,1\nb,2\n", 'Say what these labels mean: "1", "2"'),
        ("text,Hate (coder 1),Irony (coder 1)\na,1,0\n", "--per-rater-column"),
    ],
)
def test_what_the_file_leaves_open_is_asked(tmp_path, content, question):
    with pytest.raises(Refused, match=question):
        read_content(tmp_path, content)


def test_an_spss_file_gives_its_value_labels(tmp_path):
    frame = pandas.DataFrame({"text": ["Café", "b"], "label": [1.0, 2.0]})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels={"label": {1: "No", 2: "Yes"}})
    records = read_content(tmp_path, (tmp_path / "a.sav").read_bytes())
    assert [(record.text, record.label) for record in records] == [
        ("Café", "non-xenophobic"),
        ("b", "xenophobic"),
    ]


def test_several_sheets_or_files_go_in_together_and_the_rest_is_named(study):
    book = workbook(One=[["text"], ["a"]], Two=[["text"], ["b"]], Three=[["text"], ["c"]])
    notes = run_import(
        study, zipped({"a.xlsx": book, "towns.csv": "town,size\nLima,9\n"}), sheet="One/Three"
    )["notes"]
    assert posts_of(study, "text") == ["a", "c"]
    assert notes[1:] == [
        'The sheet "Two" was not read.',
        "Files without a text column were left out (towns.csv).",
    ]


def test_a_text_that_parquet_stores_once_is_in_memory_once(study):
    file = io.BytesIO()
    column = pyarrow.DictionaryArray.from_arrays([0] * 2000, ["x" * 1_000_000])
    pyarrow.parquet.write_table(pyarrow.table({"text": column}), file, compression="zstd", store_schema=False)
    tracemalloc.start()
    problem = preview_file(study, file, "a.parquet", Options()).problem
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "limit is 100,000" in problem
    assert peak < 50_000_000


def test_too_many_raters_are_refused_before_any_is_written(study, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(raters, "MAX_RATERS", 200)
    with django_assert_max_num_queries(100), pytest.raises(Refused, match="more than 200 raters"):
        run_import(study, "text,rater,label\n" + "".join(f"a,R{number},1\n" for number in range(201)))


def answers_in(study):
    study.refresh_from_db()
    return [codebook_of(study).by_name(label.answers) for label in Label.objects.of(study).order_by("id")]


def test_a_column_named_like_a_question_holds_its_answers_and_an_odd_value_is_asked_about(study):
    run_import(study, RATED)
    assert posts_of(study, "fields")[0] == {"target": "Roma|Muslims"}
    assert list(study.members.values_list("name", "group")) == [("Ann1", "Target group"), ("Ann2", "control")]
    set_codebook(study=study, by=None, definition={"questions": QUESTIONS})
    with pytest.raises(
        Refused, match=r'row 3: "Offensive" has no option "No".*--answer "Offensive:No=OPTION"'
    ):
        run_import(study, RATED)
    for added in (3, 0):
        assert run_import(study, RATED, answers={"offensive": {"no": "0"}})["labels"] == added
    assert answers_in(study)[3:] == [
        {"Offensive": "1", "target": ["Muslims", "Roma"]},
        {"Offensive": "0"},
        {"Offensive": "0", "target": ["Roma"]},
    ]


def test_columns_can_create_their_questions(study):
    run_import(
        study, RATED, questions={"offensive": "rude", "target": "target"}, answers={"rude": {"No": "0"}}
    )
    made = [
        (asked.name, asked.kind, [one.name for one in asked.options])
        for asked in codebook_of(study).questions
    ]
    assert made == [("rude", "single", ["0", "1"]), ("target", "multiple", ["Muslims", "Roma"])]
    assert answers_in(study)[1] == {"rude": "0"}


@pytest.mark.parametrize("format", ["jsonl", "csv", "exact-csv", "xlsx", "parquet", "label-studio"])
def test_agreement_fields_and_answers_survive_an_export_into_a_new_study(study, expert, peer, format):
    set_codebook(study=study, by=None, definition={"questions": QUESTIONS})
    posts = add_posts(study, ["@a one", "two", "three", "four"])
    Post.objects.update(context="-So?", fields={"author": "ana"})
    study.field_names = ["author"]
    study.save()
    both = codebook_of(study).by_id({"target": ["Muslims", "Roma"]})
    for post, value in zip(posts, ["xenophobic", "non-xenophobic"] * 2, strict=True):
        add_label(peer, post, value, answers=both)
        add_label(expert, post, "unsure" if post == posts[0] else value, model_visible=post == posts[1])
    add_label(expert, posts[0], "xenophobic", model_visible=True)
    add_label(expert, posts[2], "undo", model_visible=True)

    new = create_study(name="New")
    run_import(new, b"".join(export_study(study=study, by=None, format=format, selection=Selection()).blocks))
    assert agreement_of(new).alpha == agreement_of(study).alpha < 1
    columns = ("text", "context", "fields", "status")
    assert posts_of(new, *columns) == posts_of(study, *columns)
    assert answers_in(new).count({"target": ["Muslims", "Roma"]}) == 4


def test_an_erased_text_comes_back_neither_without_its_id_nor_as_a_retweet_or_context(study):
    run_import(study, "id,text\n1294030472427835393,Zebras go home\n")
    erase_post(study=study, by=None, post=Post.objects.get())
    rows = "1.29403E+18,Zebras go home,\n7,RT @ana: Zebras go home,\n8,No,Zebras go home\n"
    assert "2 rows with a text that was erased" in " ".join(
        run_import(study, f"id,text,context\n{rows}")["notes"]
    )
    assert posts_of(study, "text", "context") == [("", ""), ("No", "")]


def test_a_file_of_only_ids_and_labels_labels_the_posts(study):
    run_import(study, "id,text\n1,a\n2,b\n")
    assert run_import(study, "id,label\n2,1\n")["labelled"] == 1
    with pytest.raises(Refused, match="no post in the study has this id"):
        run_import(study, "id,label\n3,1\n")


def test_the_page_keeps_the_upload_and_every_choice_after_a_refusal(study, admin):
    run_import(study, "id,text\n2,Other\n")
    content = b"id,text,label,place,user,tone\n1,a,Hate,north,ana,calm\n2,b,hate,south,bo,angry\n3,c,ok,,,\n"
    client = client_of(admin)
    preview = client.post(f"/studies/{study.id}/import/", {"file": SimpleUploadedFile("a.csv", content)}).url
    assert client.get(preview).text.count('name="means-') == 2
    choices = {
        f"means-{coded('Hate')}": "xenophobic",
        f"means-{coded('ok')}": "non-xenophobic",
        f"use-{coded('tone')}": "question:tone",
        "guessed": f"{coded('place')} {coded('tone')}",
        "keep": coded("user"),
        "start": "",
    }
    client.post(preview, choices)
    runner.run(Job.objects.filter(kind="import").latest("id").id)
    page = client.get(preview).text
    assert "already belongs to a post with another text" in page
    assert 'value="xenophobic" selected' in page
    assert f'id="keep-{coded("user")}" checked' in page

    client.post(preview, choices | {"id_column": "none"})
    run_to_end(Job.objects.filter(kind="import").latest("id"))
    assert posts_of(study, "label", "fields")[1:3] == [
        ("xenophobic", {"id": "1", "user": "ana"}),
        ("xenophobic", {"id": "2", "user": "bo"}),
    ]
    assert [question.name for question in codebook_of(study).questions] == ["tone"]
    assert "Left out: place." in study.imports.first().summary["columns"]
