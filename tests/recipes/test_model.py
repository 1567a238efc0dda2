import json
import lzma
import subprocess
import sys
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest

from modeling.errors import OutdatedModel
from modeling.features import extract
from modeling.features.inter import inter_table
from modeling.patterns import PBC4cip
from modeling.recipes import Model, Settings, UnknownFormat, fit
from modeling.recipes.material import gather
from modeling.recipes.shipped import counterexamples, probes
from tests.upgrade.make_fixtures import FIXTURES


def test_base_plus_contributions_is_positive_exactly_for_xenophobic_posts(either_model):
    predictions = [
        one
        for one in either_model.predict(extract(counterexamples().texts[::20], either_model.settings.reader))
        if one.label
    ]
    assert {prediction.label for prediction in predictions} == {"xenophobic", "non-xenophobic"}
    for prediction in predictions:
        contributions = [either_model.patterns[number].contribution for number in prediction.patterns]
        assert (prediction.base + sum(contributions) > 0) == (prediction.label == "xenophobic")
        assert (prediction.score > either_model.threshold) == (prediction.label == "xenophobic")
        assert contributions == sorted(contributions, key=abs, reverse=True)


def test_supports_are_the_shares_of_the_studys_posts_that_match(either_model, small_study):
    voters = [prediction.patterns for prediction in either_model.predict_texts(small_study.texts)]
    for number, pattern in enumerate(either_model.patterns):
        matches = np.array([number in voted for voted in voters])
        for y, label in enumerate(["non-xenophobic", "xenophobic"]):
            low, high = pattern.intervals[label]
            assert pattern.posts[label] == matches[small_study.y == y].sum()
            assert pattern.support[label] == pytest.approx(matches[small_study.y == y].mean())
            assert low <= pattern.support[label] <= high != low
        assert pattern.only_in_counterexamples or pattern.label == max(
            pattern.support, key=pattern.support.get
        )


def test_a_compact_model_is_short_and_no_two_patterns_read_the_same(compact_model):
    patterns = compact_model.patterns
    assert 0 < len(patterns) <= 200
    assert max(len(pattern.items) for pattern in patterns) <= 3
    assert len({pattern.sentence for pattern in patterns}) == len(patterns)
    assert len({pattern.key for pattern in patterns}) == len(patterns)


def test_the_paper_recipes_patterns_alone_reproduce_pbc4cip():
    sentences = counterexamples()
    posts = extract(sentences.texts[::5], "paper")
    material = gather(posts[::2], sentences.y[::10])
    model = Model.from_json(fit(material.posts, material.y, Settings(recipe="paper", seed=3)).to_json())

    keywords = model.columns.keywords
    forest = PBC4cip(n_trees=15, random_state=3).fit(inter_table(material.posts, keywords), material.y)
    assert np.array_equal(model.margins(posts) > 0, forest.predict(inter_table(posts, keywords)) == 1)


def test_a_post_gets_the_same_prediction_alone_in_a_batch_and_after_storage(either_model, small_study):
    posts = small_study.read_for(either_model.settings.recipe).features[::9]
    stored = Model.from_json(either_model.to_json())
    assert [stored.predict([post])[0] for post in posts] == either_model.predict(posts)
    assert stored.to_json() == either_model.to_json()
    assert stored.predict([]) == []


def test_a_stream_is_judged_in_order_and_never_read_far_ahead(compact_model):
    texts = ["Send them back", "Lovely market", "@user"]
    numbers = count()
    stream = compact_model.predict_stream(texts[number % 3] for number in numbers)
    assert list(islice(stream, 402)) == compact_model.predict(extract(texts, "english")) * 134
    assert next(numbers) < 2000


@pytest.mark.parametrize(
    "text", ["", "@user https://t.co/abc", "Los niños están jugando en el parque con sus amigos"]
)
def test_a_post_without_usable_english_gets_no_opinion_and_a_reason(compact_model, text):
    [prediction] = compact_model.predict_texts([text])
    assert (prediction.label, prediction.score, prediction.patterns) == (None, None, [])
    assert prediction.reason


def test_a_keywords_span_covers_the_stop_words_inside_it(paper_model):
    text = "🙄 @user SEND all of them back!"
    columns = replace(paper_model.columns, keywords=["send back"])
    _, [places] = columns.read(extract([text]))
    assert [text[start:end] for start, end in places['"send back"']] == ["SEND all of them back"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("not json", "not JSON"),
        ("[1]", "not a Xenoweb model"),
        ('{"format": "xenoweb-model", "format_version": 99}', "format 99"),
        ('{"format": "xenoweb-model", "format_version": 1}', "incomplete"),
    ],
)
def test_an_unknown_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(UnknownFormat, match=cause):
        Model.from_json(text)


def test_a_model_refuses_texts_when_the_features_have_changed(compact_model):
    with pytest.raises(ValueError, match="Retrain"):
        replace(compact_model, feature_version="0-old").predict_texts(["Hello there"])


def test_a_model_refuses_another_readers_features(compact_model):
    with pytest.raises(ValueError, match="'english'"):
        compact_model.predict(extract(["Hello there"], "paper"))


def test_a_file_of_the_first_format_opens_with_its_patterns_and_says_how_to_predict_again():
    written = lzma.decompress((FIXTURES / "0.1.0" / "model.json.xz").read_bytes())
    model = Model.from_json(written)
    assert [one.support for one in model.patterns] == [
        one["support"] for one in json.loads(written)["patterns"]
    ]
    for opened in (model, Model.from_json(model.to_json())):
        with pytest.raises(OutdatedModel, match="Retrain its study and download"):
            opened.predict_texts(["Hello there"])


def test_every_reason_marks_words_of_the_post(compact_model):
    texts = probes().texts
    for text, prediction in zip(texts, compact_model.predict_texts(texts), strict=True):
        assert {number for *_, number in prediction.spans} == set(prediction.patterns)
        assert all(text[start:end].strip() for start, end, _ in prediction.spans)


def test_a_theme_is_shown_and_scored_whether_or_not_it_votes(compact_model):
    posts = extract(["Deport every last one of these migrants now", "The bakery opens at nine"], "english")
    scores = compact_model.theme_scores(posts)[:, compact_model.theme_names.index("calls to expel")]
    assert scores[0] > 0.6 > 0.05 > scores[1]
    assert ["calls to expel" in one.themes for one in compact_model.predict(posts)] == [True, False]


def test_a_downloaded_model_loads_without_django(compact_model, tmp_path):
    path = tmp_path / "model.json"
    path.write_text(compact_model.to_json(), encoding="utf-8")
    script = (
        "import json, sys; from modeling.recipes import Model; "
        "print(json.dumps([len(Model.load(sys.argv[1]).patterns), 'django' in sys.modules]))"
    )
    output = subprocess.run([sys.executable, "-c", script, path], capture_output=True, check=True).stdout
    assert json.loads(output) == [len(compact_model.patterns), False]
