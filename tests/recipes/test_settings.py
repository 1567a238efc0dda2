import json

import pytest

from modeling.features import extract
from modeling.recipes import Model, Settings
from modeling.recipes.shipped import counterexamples
from modeling.recipes.vocabulary import OUTCOMES, THEMES, clauses_of, family, pattern_key, sentence, technical
from tests.recipes.conftest import in_each_town


def all_items(model):
    return {item for pattern in model.patterns for item in pattern.items}


def test_an_added_phrase_becomes_a_pattern_and_is_marked_in_the_original_text(small_study):
    model = small_study.fit(added_phrases=["send them back, all of these", "never written anywhere"])
    text = "😡 @user &amp; SEND THEM BACK all of these people"
    [prediction] = model.predict_texts([text])
    marked = {(text[start:end], model.patterns[number].sentence) for start, end, number in prediction.spans}
    assert ("SEND THEM BACK all of these", "says “send them back, all of these”") in marked


@pytest.mark.parametrize("recipe", ["compact", "paper"])
def test_a_banned_phrase_is_in_no_pattern_however_it_was_typed(small_study, request, recipe):
    def uses_them(model):
        # Which of its keywords the paper's trees pick is a matter of chance.
        return any("ruin" in item or "zorp" in item for item in [*all_items(model), *model.columns.keywords])

    assert uses_them(request.getfixturevalue(f"{recipe}_model"))
    model = small_study.fit(recipe=recipe, banned_phrases=["Ruined", "ZORP"], added_phrases=["zorp migrants"])
    assert not uses_them(model)


def test_a_banned_pattern_does_not_return_at_another_threshold(small_study, either_model):
    banned = either_model.patterns[:20]
    model = small_study.fit(recipe=either_model.settings.recipe, banned_patterns=[one.key for one in banned])
    assert model.patterns
    assert not {family(one.conditions) for one in banned} & {family(one.conditions) for one in model.patterns}


def test_a_key_ignores_the_order_of_items_and_tells_thresholds_apart():
    angry, very_angry, says = ("anger", ">", 0.75), ("anger", ">", 0.9), ('"send they back"', ">", 0.5)
    assert pattern_key([angry, says]) == pattern_key([says, angry]) != pattern_key([says, very_angry])
    assert (
        sentence(clauses_of([angry, says], {says[0]: "send them back"}))
        == "says “send them back” and sounds angry"
    )


def test_a_theme_of_three_sentences_recognises_its_subject_in_other_words(small_study):
    fishing = [
        "Their trawlers empty our seas",
        "They haul in every last cod",
        "Their nets ruin our harbour",
        "Our mackerel ends up on their boats",
        "They poach our lobster",
        "Our fishermen are finished because of their fleet",
        "Their vessels scrape the seabed bare",
        "No herring left since their crews came",
        "Their trawlers steal our fish",
        "Kick their fishing boats out of our waters",
        "They are plundering our fishing grounds",
    ]
    examples = [
        "They take all our fish",
        "Fishing boats from abroad raid our waters",
        "Our catch is being stolen",
    ]
    model = small_study.plus(fishing, 1).fit(themes={"fishing": examples})
    model = Model.from_json(model.to_json())
    posts = extract(
        ["Their ships are taking our haddock", "Lovely concert tonight", "Deport all migrants"], "english"
    )
    on_topic, *others = model.theme_scores(posts)[:, model.theme_names.index("fishing")]
    assert on_topic > 0.5
    assert max(others) < 0.3
    assert any("touches on “fishing”" in pattern.sentence for pattern in model.patterns)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (("spam", "<=", 0.00005), "scores at most 0.00005 for spam"),
        (("ADJ", ">", 1.5), "has at least 2 adjectives"),
        (("ADJ", "<=", 1.5), "has fewer than 2 adjectives"),
        (("HASHTAGS", ">", 0.5), "has hashtags"),
        (("URLs", "<=", 0.5), "has no links"),
    ],
)
def test_the_papers_items_read_as_a_person_would_write_them(condition, words):
    assert sentence(clauses_of([condition], {})) == words
    assert "e-" not in technical(condition)


def test_a_pattern_is_worded_from_its_clauses_in_any_language():
    spanish = {"says “%(phrase)s”": "dice «%(phrase)s»", "%(first)s and %(last)s": "%(first)s y %(last)s"}
    spanish |= {"sounds very %(tone)s": "suena muy %(tone)s", "angry": "enfadado"}
    clauses = clauses_of([("anger", ">", 0.9), ('"100%"', ">", 0.5)], {})
    assert sentence(json.loads(json.dumps(clauses)), spanish.get) == "dice «100%» y suena muy enfadado"


def test_the_report_says_what_became_of_each_addition(small_study):
    study = small_study.plus(in_each_town("My stupid printer from Oslo broke again in {}"), 0)
    outcomes = {
        "ruining": "used",
        "zorp migrants": "banned",
        "!!!": "no-words",
        "never written anywhere": "unmatched",
        "bakery near Cork": "too-few",
        "Oslo": "name-alone",
        "stupid": "insult",
    }
    report = study.train(added_phrases=list(outcomes), banned_phrases=["the zorp"]).report
    found = {entry["name"]: entry for entry in report["additions"]}
    assert {name: entry["outcome"] for name, entry in found.items()} == outcomes | {"the zorp": "applied"}
    assert (found["ruining"]["posts"], found["ruining"]["xenophobic"], len(found["ruining"]["patterns"])) == (
        20,
        20,
        1,
    )
    assert set(outcomes.values()) < set(OUTCOMES)


def test_a_codebooks_option_becomes_a_theme_with_a_measured_precision(small_study):
    answers = {row: "Send them back" in small_study.texts[row] for row in range(60)}
    options = {"expulsion": answers, "rare": {0: True, 1: False}}
    report = small_study.train(given={"option_themes": options}).report
    [theme] = [theme for theme in report["themes"] if theme["name"] == "expulsion"]
    assert theme["examples"] == 20
    assert theme["precision"] > 0.9
    assert {entry["name"]: entry["outcome"] for entry in report["additions"]}["rare"] == "too-few"


def test_every_shipped_theme_has_examples_and_every_example_a_theme():
    kinds = {kind for theme in THEMES.values() for kind in theme.kinds}
    assert kinds == set(counterexamples().kinds)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"recipe": "magic"}, "no recipe “magic”"),
        ({"themes": {"housing": ["One", "One", " "]}}, "“housing” needs at least 3"),
        ({"added_phrases": ["word"] * 101}, "At most 100"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Settings(**settings)
