import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.features import extract
from modeling.features.cleaning import cleaning_counts, kept_rows
from modeling.features.inter import inter_table
from modeling.features.keywords import mine_keywords
from modeling.features.names import NAMES


def test_five_words_and_five_pairs_are_mined_most_frequent_first():
    keywords = mine_keywords(["a b c d e f g", "f g", "x y"], np.array([1, 1, 0]))
    assert keywords == ["f", "g", "a", "b", "c", "f g", "a b", "b c", "c d", "d e"]


def test_a_word_common_in_both_classes_needs_the_higher_count():
    cleaned = ["people", "country", "country", "people", "people", "country"]
    assert mine_keywords(cleaned, np.array([1, 1, 1, 0, 0, 0])) == ["country"]


def test_a_word_outside_the_other_twenty_is_a_keyword_even_if_used_more_there():
    twenty = " ".join("abcdefghijklmnopqrst")
    cleaned = ["border", "border", "border", twenty, twenty, twenty]
    assert mine_keywords(cleaned, np.array([1, 0, 0, 0, 0, 0])) == ["border"]


def test_no_xenophobic_words_give_no_keywords():
    assert mine_keywords(["", "hello"], np.array([1, 0])) == []


def test_keywords_match_whole_words_and_never_replace_a_score():
    features = extract(["Send them back, in anger!", "Danger: the sender is backing away"])
    table = inter_table(features, ["anger", "send back"])
    assert list(table) == [*NAMES, '"anger"', '"send back"']
    assert table[['"anger"', '"send back"']].to_numpy().tolist() == [[1, 1], [0, 0]]
    assert table["anger"].tolist() == [post.values["anger"] for post in features]


def test_ten_keywords_make_37_columns_even_without_posts():
    assert inter_table([], list("abcdefghij")).shape == (0, 37)


def test_twins_are_kept_once_with_their_commonest_label():
    y = np.array([0, 0, 1, 1, 0, 0])
    kept = kept_rows(["a", "b", "a", "a", "c", "b"], y)
    assert kept.tolist() == [1, 2, 4]
    assert cleaning_counts(y, kept) == {
        "before": {"non-xenophobic": 4, "xenophobic": 2, "total": 6, "imbalance_ratio": 2},
        "after": {"non-xenophobic": 2, "xenophobic": 1, "total": 3, "imbalance_ratio": 2},
    }


def test_one_class_has_no_imbalance_ratio():
    assert cleaning_counts(np.array([1, 1]), np.array([0]))["after"]["imbalance_ratio"] is None


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["", "a", "b", "a b"]), st.integers(0, 1))))
def test_every_cleaned_text_is_kept_exactly_once(rows):
    cleaned = [text for text, _ in rows]
    kept = kept_rows(cleaned, np.array([label for _, label in rows]))
    assert sorted(cleaned[row] for row in kept) == sorted(set(cleaned))
