"""What a compact model's patterns never do, whatever the labels suggest."""

from dataclasses import replace

import numpy as np
import pytest

from modeling.patterns import Item
from modeling.recipes.candidates import GUARD, Evidence, graded_candidates
from modeling.recipes.theme_list import role_of
from modeling.recipes.vocabulary import HOSTILE_TONES, THEME_PREFIX, is_phrase
from tests.recipes.conftest import in_each_town

RANTS = [
    "{} are filth, get them out of {{}}",
    "I hate how {} behave in {{}}",
    "{{}} is wrecked, thanks to {}",
]


@pytest.mark.parametrize(
    "name", ["Somalis", "Kurbanov", "Bradford", "foreigners", "asylum seekers", "Haitians"]
)
def test_a_name_never_votes_on_its_own_though_only_xenophobic_posts_have_it(small_study, name):
    study = small_study.plus(in_each_town(*(rant.format(name) for rant in RANTS)), 1)
    model = study.fit(added_phrases=[name])
    naming = [
        pattern
        for pattern in model.patterns
        if name.lower() in pattern.sentence.lower() and "says" in pattern.sentence
    ]
    assert naming
    assert all(GUARD in pattern.conditions for pattern in naming)
    [bare] = [pattern for pattern in naming if pattern.sentence.startswith(f"says “{name}”")]
    assert model.base + bare.contribution < 0
    [prediction] = model.predict_texts([f"There was a short item about {name} on the radio this morning"])
    assert prediction.label == "non-xenophobic"


def test_a_post_without_reasons_is_not_xenophobic_though_nearly_all_labels_are(small_study):
    assert small_study.take(list(range(66))).fit().base < -0.9


def test_a_code_word_that_the_reader_does_not_know_can_vote_on_its_own(small_study):
    forms = [
        "Another glimmet day at the shops in {}",
        "What a glimmet bus ride to {}",
        "{} looks glimmet now",
    ]
    assert "says “glimmet”" in [
        one.sentence for one in small_study.plus(in_each_town(*forms), 1).fit().patterns
    ]


def test_a_harsh_word_of_the_dictionary_does_not_vote_in_a_calm_post(small_study):
    forms = ["Another filthy day at the shops in {}", "What a filthy bus ride to {}", "{} looks filthy now"]
    model = small_study.plus(in_each_town(*forms), 1).fit()
    [prediction] = model.predict_texts(["My boots were filthy after the walk"])
    assert all(model.patterns[number].contribution < 0 for number in prediction.patterns)


def test_no_insult_is_an_excuse_and_no_subject_votes_alone(small_study):
    insults = in_each_town("The referee in {} is a fucking idiot", "Some stupid bitch took my seat in {}")
    for pattern in small_study.plus(insults, 0).fit(added_phrases=["bitch", "idiot"]).patterns:
        first = pattern.conditions[0].feature
        role = role_of(first.removeprefix(THEME_PREFIX))
        assert (pattern.contribution > 0) == (
            is_phrase(first) or first in HOSTILE_TONES or role in ("hostile", "subject")
        )
        assert role != "subject" or len(pattern.conditions) == 2


@pytest.mark.parametrize(("labels", "posts", "votes"), [(100, 0, True), (1000, 4, False), (5000, 5, True)])
def test_only_in_a_small_study_can_a_theme_rest_on_the_counterexamples(labels, posts, votes):
    rows = np.arange(labels + 200)
    is_post, y = rows < labels, rows % 2
    evidence = Evidence(y.astype(float), np.ones(len(y)), is_post, is_post, ~is_post)
    holds = {Item("theme: invasion", ">", 0.5): (y == 1) & (~is_post | (rows < 2 * posts))}
    assert len(graded_candidates(evidence, holds, holds)) == votes


def test_a_word_in_a_few_xenophobic_posts_by_chance_does_not_vote(small_study):
    texts = [
        f"Absolutely, {text}" if row in (0, 21, 42, 43, 70, 130) else text
        for row, text in enumerate(small_study.texts)
    ]
    assert not any("bsolutely" in one.sentence for one in replace(small_study, texts=texts).fit().patterns)


@pytest.mark.parametrize(("word", "votes"), [("curtain", False), ("glimmet", True)])
def test_ten_posts_are_enough_for_a_code_word_but_not_for_an_ordinary_one(small_study, word, votes):
    texts = in_each_town(f"That {word} is in {{}}", f"{{}} has a {word} too")
    harmless = in_each_town("That is in {}", "{} has one too")
    study = small_study.take([*range(0, 60, 4), *range(60, 180)]).plus(texts, 1).plus(harmless, 0)
    assert any(word in one.sentence for one in study.fit().patterns) == votes


@pytest.mark.parametrize(
    ("word", "votes"), [("schedule", False), ("stop", False), ("visa", True), ("stupid", True)]
)
def test_an_ordinary_word_votes_beside_the_stance_only_if_it_is_harsh_or_about_migration(
    small_study, word, votes
):
    forms = [f"Filthy {group} in {{}}. " for group in ("Turks", "Arabs", "Poles", "Greeks")]
    rants = [form + word for form in forms]
    others = [form + other for form in forms for other in ("Monday", "Anyway", "Noon")]
    calm = [f"{start} {word} for {{}}" for start in ("My", "A new", "Print the", "Checked our")]
    study = small_study.plus(in_each_town(*rants), 1).plus(in_each_town(*others, *calm), 0)
    assert (
        f"says “{word}” and may be hostile to a group" in [one.sentence for one in study.fit().patterns]
    ) == votes


def test_a_phrase_does_not_run_from_one_sentence_into_the_next(small_study):
    model = small_study.plus(in_each_town("The glimmet crowd is in {}"), 1).fit(
        added_phrases=["glimmet crowd."]
    )
    texts = [
        "We saw the glimmet crowd.",
        "We saw the glimmet. Crowds came",
        "It was a glimmet! Crowd control",
    ]
    assert [
        "says “glimmet crowd.”" in [model.patterns[number].sentence for number in prediction.patterns]
        for prediction in model.predict_texts(texts)
    ] == [True, False, False]


@pytest.mark.parametrize("recipe", ["compact", "paper"])
def test_the_order_of_the_rows_changes_nothing(small_study, recipe):
    study = small_study.plus([f"@user {text}" for text in small_study.texts[:3]], 0).read_for(recipe)
    labelled, unlabelled = study.take([*range(0, 180, 2), 180, 181, 182]), study.features[1:180:2]
    shuffled = labelled.take(np.random.default_rng(0).permutation(93))
    model = labelled.fit({"unlabelled": unlabelled}, recipe=recipe)
    assert shuffled.fit({"unlabelled": unlabelled[::-1]}, recipe=recipe).to_json() == model.to_json()


@pytest.mark.parametrize("ban", ["china lied", "China LIES", "lied", "the lies"])
def test_a_ban_is_read_as_the_posts_are(small_study, ban):
    study = small_study.plus(in_each_town("China lied and {} paid for it", "In {} we all know China lies"), 1)
    assert any("lie" in item for one in study.fit().patterns for item in one.items)
    assert not any(
        "china lie" in item for one in study.fit(banned_phrases=[ban]).patterns for item in one.items
    )


def test_a_name_that_most_people_write_without_its_capital_is_still_a_name(small_study):
    forms = ["It was all Kurbanov in {}", "So kurbanov again in {}", "Thanks to kurbanov we have this in {}"]
    model = small_study.plus(in_each_town(*forms), 1).fit()
    assert not any(one.sentence.lower() == "says “kurbanov”" for one in model.patterns)
