import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.features import PostFeatures, extract, syntax
from modeling.features.names import FEATURES, NAMES, STANCE, TAG_COUNTS
from modeling.features.readers import (
    ENGLISH,
    MAX_CHARACTERS,
    MULTILINGUAL,
    NO_WORDS,
    OTHER_LANGUAGE,
    PAPER,
    TOO_LONG,
)

POSTS = [
    "Refugees are welcome here.",
    "RT @name: 😀 ppl don't want ILLEGALS &amp; their #OpenBorders https://example.org",
    "",
    "no",
    "What a day. I loved the morning! The evening was awful.\nNever again.",
    "El gobierno anunció ayer nuevas medidas para los trabajadores.",
    "The ferry left the harbour before dawn and nobody saw it go. " * 30,
]


every_reader = pytest.mark.parametrize("reader", [ENGLISH, MULTILINGUAL, PAPER])


@cache
def features_of(post, reader=PAPER):
    return extract([post], reader)[0]


@pytest.fixture(scope="module")
def alone():
    return {post: features_of(post).to_bytes() for post in POSTS}


@every_reader
@settings(derandomize=True, deadline=None, max_examples=10)
@given(batch=st.lists(st.sampled_from(POSTS), max_size=10))
def test_a_post_gets_the_same_features_alone_or_in_any_batch(reader, batch):
    assert extract(batch, reader) == [features_of(post, reader) for post in batch]


def test_features_survive_chunking_and_a_fresh_pipeline(alone, monkeypatch):
    monkeypatch.setattr("modeling.features.extraction._CHUNK_POSTS", 4)
    monkeypatch.setattr(syntax, "MAX_REMEMBERED_STRINGS", 0)
    assert [features.to_bytes() for features in extract(POSTS)] == list(alone.values())
    assert syntax._load_pipeline.cache_info().currsize == 0


@every_reader
@settings(derandomize=True, deadline=None, max_examples=40)
@given(post=st.text(st.characters(exclude_categories=[]), max_size=60))
def test_any_text_gets_well_formed_features_that_can_be_stored(reader, post):
    features = features_of(post, reader)
    assert set(features.values) == {*NAMES, STANCE} - set(() if reader == PAPER else TAG_COUNTS)
    assert all(0 <= features.values[name] <= 1 for name in NAMES if FEATURES[name].kind == "score")
    assert len(features.spans) == len(features.lemmas)
    assert np.linalg.norm(features.embedding) == pytest.approx(1, abs=1e-5)

    restored = PostFeatures.from_bytes(memoryview(features.to_bytes()))
    for field in ("cleaned", "lemmas", "spans", "values", "unusable", "reader", "language"):
        assert getattr(restored, field) == getattr(features, field)
    assert np.array_equal(restored.embedding, features.embedding)


def test_a_tweet_is_stored_in_under_700_bytes():
    assert len(features_of(POSTS[1] + POSTS[4], ENGLISH).to_bytes()) < 700


def test_an_unknown_reader_is_refused_by_name():
    with pytest.raises(ValueError, match="no reader “klingon”"):
        extract(["Hello"], "klingon")


def test_features_stored_in_another_format_are_refused(alone):
    with pytest.raises(ValueError, match="format 9"):
        PostFeatures.from_bytes(b"\x09" + alone["no"][1:])


def test_lemmas_keep_negations_and_point_at_the_original_words():
    features = features_of(POSTS[1])
    words = [POSTS[1][start:end] for start, end in features.spans]
    assert features.lemmas[:5] == ("people", "do", "not", "want", "illegal")
    assert words[:5] == ["ppl", "do", "n't", "want", "ILLEGALS"]
    assert words[-1] == "#OpenBorders"
    assert features.cleaned == "people want illegal open border"


def test_capitalised_plurals_get_the_singular_but_names_stay_whole():
    assert features_of("Illegal Aliens & Mexicans in Texas").cleaned == "illegal alien mexican texas"


def test_syntax_is_counted():
    values = features_of("Maria has bought 3 red apples in Madrid #fruit https://example.org").values
    counts = {name: values[name] for name in ("ADJ", "AUX", "NUM", "PROPN", "ALPHAS", "HASHTAGS", "URLs")}
    assert counts == {"ADJ": 1, "AUX": 1, "NUM": 1, "PROPN": 2, "ALPHAS": 6, "HASHTAGS": 1, "URLs": 1}


def test_the_end_of_the_longest_post_still_counts():
    opening = ("We walked along the river. " * 1200)[: MAX_CHARACTERS - 11]
    first, second = extract([opening + " immigrants", opening + " strawberry"])
    assert first.spans[-1] == (MAX_CHARACTERS - 10, MAX_CHARACTERS)
    assert not first.unusable
    assert not np.array_equal(first.embedding, second.embedding)


def test_an_overlong_post_is_unusable_and_spoils_no_other(alone):
    overlong, other = extract(["word " * MAX_CHARACTERS, "no"])
    assert overlong.unusable == TOO_LONG
    assert other.to_bytes() == alone["no"]


@pytest.mark.parametrize("post", ["", " \n", "@name https://example.org", "😀😀", "12 345", "RT @name: ?!"])
def test_a_post_without_words_is_unusable(post):
    assert features_of(post).unusable == NO_WORDS


@pytest.mark.parametrize(
    "post",
    [
        "Los inmigrantes tienen derecho a vivir en paz.",
        "Les étrangers sont les bienvenus dans notre ville.",
        "Wir haben heute keine Zeit für solche Fragen.",
        "المهاجرون جزء من مجتمعنا",
        "Сегодня очень хорошая погода.",
        "今天天气很好",
    ],
)
def test_other_languages_are_unusable(post):
    assert features_of(post).unusable == OTHER_LANGUAGE


@pytest.mark.parametrize(
    "post",
    ["ok", "lol nah bruh", "go home", "dis aint it fam", "Deport illegal aliens",
     "adios amigo, go back to Mexico",
     "So we should all just stay at home then? #कंगना_रानौत"],
)  # fmt: skip
def test_short_or_slangy_english_is_usable(post):
    assert features_of(post).unusable == ""


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import modeling.features.names", "numpy"),
        ("from modeling.features import feature_version; feature_version()", "numpy"),
        ("from modeling.features import *; extract(['Hello #world'], 'english')", "spacy torch"),
        ("from modeling.recipes import Model; Model.load", "spacy sklearn"),
    ],
)
def test_importing_loads_nothing_heavy(code, absent):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "modeling.features" in loaded
    assert set(loaded).isdisjoint(absent.split())
