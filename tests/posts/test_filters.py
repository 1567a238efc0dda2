import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.browsing import listing
from annotation.models import Import, Post
from annotation.posts import plans, text_search
from annotation.posts.filters import PostFilter
from annotation.sql import run_sql
from tests.importing.helpers import run_import
from tests.support.cast import add_label, add_opinions, add_posts, answer, client_of, hand_out


def test_posts_are_found_by_text_state_expert_batch_and_pattern(admin, expert):
    [batched] = add_posts(admin.study, ["100% of the Queue"])
    hand_out(admin, expert)
    answer(expert, batched, "xenophobic")
    scored, _ = add_posts(admin.study, ["100 reasons", "Another"])
    add_opinions(admin.study, {scored: 0.9})

    def found(**filters):
        page = client_of(admin).get(f"/api/studies/{admin.study_id}/posts/", filters).json()
        return [post["id"] for post in page["results"]]

    for filters in (
        {"q": "queue"},
        {"q": "100%"},
        {"q": "%"},
        {"status": "provisional"},
        {"expert": expert.id},
        {"batch": 1},
    ):
        assert found(**filters) == [batched.id]
    assert found(pattern=0) == [scored.id]
    assert found(pattern=1) == []


TEXTS_FOUND = [
    (
        "uk",
        ["UK", "the UK’s", "“Uk”", "#uk!", "😡UK😡", "a\nuk_b"],
        ["duke", "UKIP", "Luk uke", "éuk", "uk2"],
    ),
    ("q", ["Q said"], ["Iraq", "qq"]),
    ("45", ["No. 45."], ["1945"]),
    ("ЕС", ["в ес."], ["если"]),
    ("migr", ["IMMIGRANT"], ["mig r"]),
    ("étranger", ["ÉTRANGERS", "etranger", "e\u0301tranger"], ["stranger"]),
    ("migracion", ["MIGRACIÓN", "𝐦𝐢𝐠𝐫𝐚𝐜𝐢𝐨𝐧"], ["migration"]),
    ("él", ["El dijo", "ÉL"], ["hotel"]),
    ("STRASSE lodz", ["Łódź, Straße"], ["Straße"]),
    ("μετανάστες", ["ΜΕΤΑΝΑΣΤΕΣ"], ["μετα"]),
    ("istanbul ırk", ["İSTANBUL IRK"], ["istanbul"]),
    ("مهاجر", ["مُهَاجِر"], ["هجرة"]),
    ("がい", ["がいこく"], ["かいこく"]),
    ("home go", ["Go back home"], ["Go back", "cargo home"]),
    ('"go home" now', ["Now GO\n home"], ["Go back home now", "go home"]),
    ("“go home”", ["go home"], ["home, go"]),
    ("don't", ["Don’t", "DON'T", "don´t"], ["dont"]),
    ("don’t", ["Don’t", "DON'T"], ["do not"]),
    ('"', ['"so"'], ["so"]),
    ("a_b", ["A_B"], ["aab"]),
    ("Мигрант (", ["МИГРАНТ (1)"], ["мигрант"]),
    ("移民", ["反对移民政策"], ["移动"]),
    ("😡", ["no😡!"], ["no😀"]),
    ("#e", ["#EU"], ["EU"]),
]


@pytest.mark.parametrize("extension", ["pg_trgm", "missing"])
@pytest.mark.parametrize(("q", "found", "passed_over"), TEXTS_FOUND)
def test_one_or_two_letters_are_a_word_and_anything_else_is_part_of_one(
    admin, monkeypatch, extension, q, found, passed_over
):
    statement = text_search.ASK_FOR_EXACT_WORDS.replace("'pg_trgm'", f"'{extension}'")
    monkeypatch.setattr(text_search, "ASK_FOR_EXACT_WORDS", statement)
    add_posts(admin.study, found + passed_over)
    assert [post.text for post in PostFilter(q=q).posts(admin.study).order_by("id")] == found


@given(st.text())
def test_a_text_is_stored_twice_only_if_searches_need_it(text):
    stored = text_search.folded_text(text)
    seen_by_sqlite = (text if stored is None else stored).encode().lower().decode()
    assert text_search.fold(text) in seen_by_sqlite


def listed(member, **options):
    answer = client_of(member).get(f"/api/studies/{member.study_id}/posts/", options)
    assert answer.status_code == 200, answer.text
    return [post["id"] for post in answer.json()["results"]]


def change(post, **columns):
    Post.objects.filter(id=post.id).update(**columns)


@pytest.mark.parametrize("most", [0, 10])
def test_posts_are_found_by_date_language_platform_import_note_and_score(
    admin, expert, settings, monkeypatch, most
):
    monkeypatch.setattr(plans, "MOST_IDS_LISTED", most)
    settings.TIME_ZONE = "America/Mexico_City"
    study = admin.study
    wanted, other = add_posts(study, 2)
    change(wanted, posted_at=datetime(2024, 3, 2, 3, tzinfo=UTC), language="es", platform="x")
    change(other, posted_at=datetime(2024, 3, 2, 12, tzinfo=UTC), language="en", platform="reddit")
    add_label(expert, wanted, "xenophobic", note="Irony?")
    add_label(expert, other, "xenophobic")
    add_label(expert, other, "skip")
    add_opinions(study, {wanted: 0.0, other: 0.7})
    spans = dict.fromkeys(("after_label_id", "last_label_id", "after_decision_id", "last_decision_id"), 0)
    first = Import.objects.create(study=study, summary={}, after_post_id=0, last_post_id=wanted.id, **spans)
    for options in (
        {"since": "2024-03-01", "until": "2024-03-01"},
        {"language": "ES"},
        {"platform": "x", "status": ""},
        {"import_id": first.id},
        {"note": "true"},
        {"max_score": 0},
        {"expert": expert.id},
    ):
        assert listed(admin, **options) == [wanted.id], options
    assert listed(admin, min_score=0.7) == [other.id]


@pytest.mark.parametrize("escaped", [True, False])
@pytest.mark.parametrize("name", ["place", "2024", "país", 'a "b".c', "100%"])
def test_posts_are_found_by_a_field_whatever_its_name(admin, name, escaped):
    posts = add_posts(admin.study, 3)
    admin.study.field_names = [name, "other"]
    admin.study.save()
    for post, fields in zip(
        posts, [{name: "Ñuble/1"}, {name: "Ñuble/12"}, {"other": "Ñuble/1"}], strict=True
    ):
        stored = json.dumps(fields, ensure_ascii=escaped)
        run_sql("UPDATE annotation_post SET fields = %s WHERE id = %s", stored, post.id)
    assert listed(admin, **{f"field.{name}": "Ñuble/1"}) == [posts[0].id]
    assert "Ñuble/12" in client_of(admin).get(f"/studies/{admin.study_id}/posts/").text


@pytest.mark.parametrize("few", [2, 100])
def test_sorting_keeps_the_posts_that_lack_a_date_or_score_and_pages_do_not_overlap(admin, monkeypatch, few):
    monkeypatch.setattr(listing, "FEW", few)
    a, b, c, d, e = add_posts(admin.study, 5)
    for post, day in ((b, 2), (c, 1), (e, 3)):
        change(post, posted_at=datetime(2024, 1, day, tzinfo=UTC))
    add_opinions(admin.study, {d: 0.9, a: 0.1})
    orders = {"newest": [e, b, c, a, d], "oldest": [c, b, e, a, d], "highest": [d, a, b, c, e]}
    for sort, posts in (orders | {"lowest": [a, d, b, c, e], "imported": [a, b, c, d, e]}).items():
        pages = [listed(admin, q="post", sort=sort, page_size=2, page=page) for page in (1, 2, 3, 4)]
        assert [post_id for page in pages for post_id in page] == [post.id for post in posts]


def test_many_matches_in_a_large_study_are_counted_after_the_page_is_shown(admin, monkeypatch):
    add_posts(admin.study, ["One match", "A second match", "Third match", "Other"])
    client, address = client_of(admin), f"/studies/{admin.study_id}/posts/"
    assert ">4 posts<" in client.get(address).text
    monkeypatch.setattr(listing, "FEW", 2)
    assert ">3 posts<" in client.get(address, {"q": "match"}).text
    monkeypatch.setattr(listing, "COUNTED_AT_ONCE", 3)
    assert "counting" in client.get(address, {"q": "match"}).text
    assert ">3 posts<" in client.get(address, {"q": "match"}, headers={"HX-Request": "true"}).text
    assert client.get(f"/api{address}count/", {"q": "match"}).json() == {"count": 3}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"since": "2024-02-01", "until": "2024-01-01"}, "before the first"),
        ({"field.plaec": "north"}, "no field “plaec”"),
        ({"min_score": 0.5}, "Train a model"),
        ({"stauts": "final"}, "no option “stauts”"),
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(admin, options, cause):
    answer = client_of(admin).get(f"/api/studies/{admin.study_id}/posts/", options)
    assert answer.status_code == 400
    assert cause in answer.text


def test_a_filter_comes_back_from_json():
    chosen = PostFilter(
        status=("final",), since=date(2024, 1, 2), min_score=0.0, pattern=0, fields={"q": "1"}
    )
    assert PostFilter.from_options(json.loads(json.dumps(chosen.as_options()))) == chosen
    assert not PostFilter()


def test_an_imported_post_is_found_without_its_accents(admin):
    run_import(admin.study, "id,text\n1,La MIGRACIÓN\n")
    assert len(listed(admin, q="migracion")) == 1
