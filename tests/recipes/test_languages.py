"""One recipe for a study in Spanish, or in two languages at once."""

from dataclasses import replace
from itertools import product

import pytest

from modeling.recipes import Settings, fit
from modeling.recipes.candidates import GUARD

TOWNS = ["Iquique", "Arica", "Lima", "Quito", "Murcia"]
HOSTILE = [
    "Que se vayan de {} todos esos venezolanos delincuentes",
    "Los venezolanos son una plaga que arruinó {}",
    "Ya empezó la invasión en {}, expulsen a esos inmigrantes",
    "Otra vez la invasion de siempre en {}, cierren la frontera",
]
HARMLESS = ["Qué lindo está el {} de {} esta mañana", "¿Alguien conoce un buen {} cerca de {}?"]
THINGS = ["mercado", "parque", "museo", "cine"]


@pytest.fixture(scope="module")
def mixed_study(small_study):
    hostile = [form.format(town) for form, town in product(HOSTILE, TOWNS)]
    harmless = [form.format(thing, town) for form, thing, town in product(HARMLESS, THINGS, TOWNS)]
    english = replace(small_study.take(list(range(0, 180, 4))), reader="multilingual")
    return english.plus(hostile, 1).plus(harmless, 0)


@pytest.fixture(scope="module")
def training(mixed_study):
    return mixed_study.train(added_phrases=["INVASIONES", "venezolanas"])


def test_a_mixed_study_has_quality_for_each_language(training):
    languages = training.report["languages"]
    assert [(row["language"], row["posts"], row["xenophobic"]) for row in languages] == [
        ("es", 60, 20),
        ("en", 45, 15),
    ]
    assert min(row["metrics"]["f1"]["value"] for row in languages) > 0.8


def test_a_typed_phrase_matches_in_any_form_with_or_without_accents(training):
    assert [(entry["posts"], entry["xenophobic"]) for entry in training.report["additions"]] == [(10, 10)] * 2


def test_a_nationality_without_a_capital_still_votes_only_beside_a_hostile_stance(training):
    [number] = training.report["additions"][1]["patterns"]
    assert GUARD in training.model.patterns[number].conditions
    texts = ["Mis vecinos venezolanos abrieron una panadería", "Fuera los venezolanos, son todos ladrones"]
    assert [one.label for one in training.model.predict_texts(texts)] == ["non-xenophobic", "xenophobic"]


def test_the_papers_recipe_says_that_it_is_for_english(mixed_study):
    with pytest.raises(ValueError, match="English only"):
        fit(mixed_study.features, mixed_study.y, Settings(recipe="paper"))
