import pytest

from annotation.posts import text_search
from annotation.posts.search import search
from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out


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
    ("étranger", ["ÉTRANGERS"], ["etranger"]),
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
    assert [post.text for post in search(admin, q=q)] == found
