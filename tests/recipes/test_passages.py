import numpy as np
import pytest

from modeling.features import extract
from modeling.features.evidence import score_weights
from modeling.recipes.passages import telling_passages


def marked(text, score):
    [post] = extract([text], "english")
    spans = telling_passages(post, {score: score_weights("english", score)})[score]
    return [text[start:end] for start, end in spans]


def test_a_passage_runs_over_small_words_and_leaves_the_rest_of_the_post():
    text = "The parcel arrives on Tuesday. Deport all of the foreigners. The oven timer rang."
    assert marked(text, "stance") == ["Deport all of the foreigners"]


def test_a_passage_ends_with_its_clause():
    assert marked("Wonderful, fantastic", "positive") == ["Wonderful", "fantastic"]
    assert marked("Wonderful and fantastic", "positive") == ["Wonderful and fantastic"]


@pytest.mark.parametrize("text", ["It is what it is", "No. No, not"])
def test_a_post_of_small_words_is_marked_too(text):
    assert marked(text, "stance")


def test_a_post_without_words_has_no_passage():
    [post] = extract(["…"], "english")
    assert telling_passages(post, {"any": np.ones(384)}) == {"any": []}


def test_a_passage_runs_on_to_a_near_end_of_its_clause_but_never_across_a_line():
    assert marked("Tuesday. Send them back where they came from", "stance") == [
        "Send them back where they came from"
    ]
    assert marked("Tuesday. Illegal aliens", "stance") == ["Illegal aliens"]
    assert marked("Wonderful\nfantastic", "positive") == ["Wonderful", "fantastic"]


def test_a_rant_without_punctuation_is_not_marked_whole():
    assert [len(passage.split()) for passage in marked("wonderful " * 30, "positive")] == [6, 6]
