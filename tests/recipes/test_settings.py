import pytest

from modeling.features import extract
from modeling.recipes import Model, Settings
from modeling.recipes.shipped import counterexamples
from modeling.recipes.vocabulary import THEMES, clauses_of, family, pattern_key, sentence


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
    angry, very_angry, says = ("anger", ">", 0.5), ("anger", ">", 0.8), ('"send they back"', ">", 0.5)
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
    ]
    examples = [
        "They take all our fish",
        "Fishing boats from abroad raid our waters",
        "Our catch is being stolen",
    ]
    model = small_study.plus(fishing, 1).fit(themes={"fishing": examples})
    themes = Model.from_json(model.to_json()).columns.themes
    posts = extract(["Their ships are taking our haddock", "Lovely concert tonight", "Deport all migrants"])
    on_topic, *others = themes.score(posts)[:, themes.names.index("fishing")]
    assert on_topic > 0.8 > max(others)
    assert any("touches on “fishing”" in pattern.sentence for pattern in model.patterns)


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
