from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.features import extract
from modeling.features.words import lemmas_of
from modeling.recipes.calibration import best_log_odds
from modeling.recipes.candidates import Candidate, Evidence
from modeling.recipes.lasso import MAX_PATTERNS, select, without_twins
from modeling.recipes.phrases import chance_runs, common_phrases, commonest_wordings, find_phrases, fragments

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
        for row, first, _, number in zip(*find_phrases(posts, phrases), strict=True)
    ]
    assert sorted(found) == sorted(run for run in every_run(posts) if run[2] in phrases)


def test_a_comma_parts_two_words_but_not_a_longer_saying():
    texts = [
        "a rapist, migrant-hater",
        "a rapist migrant",
        "Oh, China lied, people died",
        "China lied. People died",
    ]
    posts = extract(texts, "english")
    phrases = [
        lemmas_of(text, "en") for text in ("rapist migrant", "China lied people died", "rapist, migrant")
    ]
    found = {
        (row, texts[row][posts[row].spans[first][0] : posts[row].spans[last][1]], number)
        for row, first, last, number in zip(*find_phrases(posts, phrases), strict=True)
    }
    assert found == {(1, "rapist migrant", 0), (2, "China lied, people died", 1), (0, "rapist, migrant", 2)}


def test_a_hint_weighs_no_more_than_its_limit_however_well_it_does():
    rows = np.arange(2000)
    hint, reason = Candidate((), rows[1::4], 1, 1, most=1.0), Candidate((), rows[3::4], 1, 1)
    of_hint, of_reason = select([hint, reason], evidence_of(rows % 2)).contributions
    assert of_hint == pytest.approx(1) and of_reason > 4


def test_a_phrase_is_quoted_as_it_is_most_often_written():
    texts = ["just send them back", "we should send them back", "he sent them back"]
    phrase = ("send", "they", "back")
    assert commonest_wordings([phrase], extract(texts), texts) == {phrase: "send them back"}


def evidence_of(y):
    everyone = np.ones(len(y), dtype=bool)
    return Evidence(y.astype(float), np.ones(len(y)), everyone, everyone, ~everyone)


def test_more_good_patterns_than_the_limit_are_cut_to_it():
    rows = np.arange(6000)
    candidates = [Candidate((), rows[number::400], 2 * (number % 2) - 1, 0.2) for number in range(400)]
    assert len(select(candidates, evidence_of(rows % 2)).chosen) == MAX_PATTERNS


def test_a_pattern_never_votes_against_its_sign():
    rows = np.arange(200)
    excuse, accusation = (Candidate((), rows[1::2], sign, 1) for sign in (-1, 1))
    assert [one.sign for one in select([excuse, accusation], evidence_of(rows % 2)).chosen] == [1]


def test_of_near_duplicates_the_first_stays():
    first, twin, part = (Candidate((), np.arange(count), 1, 1) for count in (40, 38, 20))
    assert without_twins([first, twin, part], evidence_of(np.arange(100) % 2)) == [first, part]


def test_a_threshold_follows_the_weights():
    scores = np.linspace(0.01, 0.99, 99)
    assert best_log_odds(scores, np.where(scores < 0.1, 100, 1)) < best_log_odds(scores, np.ones(99)) - 0.5


def test_a_phrase_is_not_worded_as_a_hashtag_that_it_is_only_part_of():
    texts = ["#CloseTheDoorForGood", "#CloseTheDoorForGood now", "Please close the door"]
    phrase = ("close", "the", "door")
    assert commonest_wordings([phrase], extract(texts), texts) == {phrase: "close the door"}
    assert commonest_wordings([phrase], extract(texts[:2]), texts) == {phrase: "#CloseTheDoorForGood"}


def test_words_that_only_happen_to_follow_each_other_are_no_phrase():
    texts = ["Stop the #Virus #ChinaLied", "This virus. China is far", "The virus spreads", "#ChinaLied"]
    phrases = [("virus", "china"), ("china", "lie"), ("virus", "spread"), ("virus",)]
    assert chance_runs(phrases, extract(texts, "english"), texts) == {("virus", "china")}


def test_a_piece_of_a_longer_saying_is_no_phrase():
    texts = ["They promised jobs never came", "#PromisedJobsNeverCame", "So: promised jobs never came #Shame"]
    texts += ["Go home now", "Go home, strangers", "#GoHome #Strangers"]
    saying = ("promise", "job", "never", "come")
    phrases = [saying, saying[:1], saying[1:], ("go", "home")]
    assert fragments(phrases, extract(texts, "english"), texts) == {saying[1:]}
    texts = ["Make landlords pay", "#MakeLandlordsPay", "We will make landlords pay."]
    saying = ("make", "landlord", "pay")
    pieces = {saying[:2], saying[1:]}
    assert fragments([saying, *pieces], extract(texts, "english"), texts) == pieces
