from collections import Counter
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from modeling.features import extract
from modeling.recipes.items import says_something
from modeling.recipes.phrases import common_phrases, commonest_wordings, find_phrases
from modeling.recipes.search import MAX_PATTERNS, Evidence, Search

posts_of_letters = st.lists(
    st.lists(st.sampled_from("abc"), max_size=8).map(lambda words: SimpleNamespace(lemmas=tuple(words))),
    max_size=6,
)


def every_run(posts):
    return [
        (row, first, post.lemmas[first : first + length])
        for row, post in enumerate(posts)
        for length in (1, 2, 3)
        for first in range(len(post.lemmas) - length + 1)
    ]


@given(posts_of_letters, st.integers(1, 3))
def test_common_phrases_are_counted_and_found_within_each_post(posts, min_count):
    counts = Counter(phrase for _, _, phrase in every_run(posts))
    phrases = common_phrases(posts, 3, min_count)
    assert phrases == sorted(phrase for phrase, count in counts.items() if count >= min_count)

    found = [
        (row, first, phrases[number])
        for row, first, number in zip(*find_phrases(posts, phrases), strict=True)
    ]
    assert sorted(found) == sorted(run for run in every_run(posts) if run[2] in phrases)


def test_a_phrase_is_quoted_as_it_is_most_often_written():
    texts = ["just send them back", "we should send them back", "he sent them back"]
    phrase = ("send", "they", "back")
    assert commonest_wordings([phrase], extract(texts), texts) == {phrase: "send them back"}


def test_phrases_of_small_words_say_nothing():
    assert says_something(("go", "back"))
    assert not any(map(says_something, [("of", "the"), ("they", "be"), ("illegal", "and")]))


def select(items, graded_count, y, penalty):
    evidence = Evidence(
        sparse.csc_array(items), graded_count, y, np.ones(len(y)), np.ones(len(y), dtype=bool)
    )
    *_, selection = Search(evidence, lambda items: len(set(items)) == len(items), []).path([penalty] * 3)
    return selection


def test_a_planted_conjunction_is_found_once_though_an_item_has_a_twin():
    items = np.random.default_rng(0).random((2000, 12)) < 0.3
    items[:, 11] = items[:, 10]
    selection = select(items, 5, (items[:, 2] & items[:, 10]).astype(int), penalty=5)
    pairs = [items for items in selection.conjunctions if len(items) > 1]
    assert pairs in ([(2, 10)], [(2, 11)])
    assert selection.conjunctions[selection.contributions.argmax()] == pairs[0]


def test_more_good_patterns_than_the_limit_are_cut_to_it():
    rows = np.arange(4000)
    items = np.column_stack([np.zeros((4000, 3), dtype=bool), rows[:, None] % 400 == np.arange(400)])
    assert len(select(items, 3, rows % 2, penalty=0.5).conjunctions) == MAX_PATTERNS


def test_a_phrase_is_not_worded_as_a_hashtag_that_it_is_only_part_of():
    texts = ["#CloseTheDoorForGood", "#CloseTheDoorForGood now", "Please close the door"]
    phrase = ("close", "the", "door")
    assert commonest_wordings([phrase], extract(texts), texts) == {phrase: "close the door"}
