import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.features import choose_reader, extract
from modeling.features.dictionary import is_name, is_negation, is_small
from modeling.features.language import language_of
from modeling.features.readers import ENGLISH, MULTILINGUAL, OTHER_LANGUAGE
from modeling.features.text import plain_text
from modeling.features.words import lemmas_of

SPANISH = "Los vecinos no quieren más líos en el barrio."
SWAHILI = "Watoto wanacheza mpira uwanjani kila siku baada ya shule."


@pytest.mark.parametrize(
    ("language", "phrase", "lemmas"),
    [
        ("en", "China lied", "china lie"),
        ("en", "undocumented Americans", "undocumented american"),
        ("en", "don't dont cannot can't won't", "do not do not can not can not will not"),
        ("en", "they're Mexico's front", "they be mexico front"),
        ("es", "países paises PAÍSES", "pais pais pais"),
        ("es", "¡Ya váyanse, vayanse!", "ya irse , irse"),
        ("fr", "étrangères", "etranger"),
        ("de", "Flüchtlinge fluchtlinge", "fluchtling fluchtling"),
        ("zh", "移民", "移 民"),
    ],
)
def test_lemmas_are_the_same_with_or_without_capitals_and_accents(language, phrase, lemmas):
    assert " ".join(lemmas_of(phrase, language)) == lemmas


WORDS = st.lists(st.sampled_from("China lied the election left saw don't US illegals ppl #GoHome".split()))  # noqa: SIM905


@settings(derandomize=True, deadline=None)
@given(WORDS, WORDS, WORDS)
def test_a_phrase_has_the_same_lemmas_alone_and_inside_a_post(before, phrase, after):
    apart = [lemma for part in (before, phrase, after) for lemma in lemmas_of(" ".join(part), "en")]
    assert list(lemmas_of(" ".join(before + phrase + after), "en")) == apart


@pytest.mark.parametrize(
    ("hashtag", "words"),
    [
        ("#NoMásMuros", "No Más Muros"),
        ("#fronterasabiertas", "fronteras abiertas"),
        ("#xenofobia", "xenofobia"),
    ],
)
def test_spanish_hashtags_are_split(hashtag, words):
    assert plain_text(hashtag, "es").text == words


def test_small_words_negations_and_names_follow_the_language():
    assert [is_small(word, "es") for word in ("el", "the", "nunca")] == [True, False, False]
    assert [is_small(word, "en") for word in ("el", "the", "not")] == [False, True, False]
    assert [is_negation("nicht", language) for language in ("de", "en")] == [True, False]
    assert [is_name(word, "es") for word in ("peru", "frontera")] == [True, False]


def test_a_spanish_post_keeps_its_negation_and_points_at_its_words():
    [post] = extract([SPANISH], MULTILINGUAL)
    assert (post.language, post.unusable) == ("es", "")
    assert post.cleaned == "vecino no querer lio barrio"
    assert [SPANISH[start:end] for start, end in post.spans] == SPANISH.rstrip(".").split()


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("fuera todos", "es"),
        ("go home", "en"),
        ("Les étrangers sont les bienvenus dans notre ville.", "fr"),
        ("Os imigrantes não têm culpa da situação do país.", "pt"),
        ("Сегодня очень хорошая погода.", "ru"),
    ],
)
def test_the_language_is_told_post_by_post(text, language):
    assert language_of(text, MULTILINGUAL) == language


@pytest.mark.parametrize("post", [SWAHILI, "இன்று வானிலை மிகவும் நன்றாக உள்ளது"])
def test_a_language_that_the_reader_lacks_gets_a_reason(post):
    assert extract([post], MULTILINGUAL)[0].unusable == OTHER_LANGUAGE


@pytest.mark.parametrize(
    ("others", "reader"),
    [([], ENGLISH), ([SPANISH], ENGLISH), ([SPANISH] * 5, MULTILINGUAL), ([SWAHILI] * 5, ENGLISH)],
)
def test_a_study_gets_the_multilingual_reader_only_if_that_gains_it_posts(others, reader):
    assert choose_reader(["The ferry left the harbour before dawn."] * 40 + others) == reader


def test_a_study_without_posts_is_english():
    assert choose_reader([]) == ENGLISH


@pytest.mark.parametrize(
    ("post", "language"),
    [
        ("Skriv det nye passordet to ganger, for å sikre at det er skrevet riktig.", "no"),
        ("Ayer vimos The Day you and I met. " + "Después fuimos todos a cenar al barrio. " * 3, "es"),
        ("Tomorrow we will all cheer for our team #ÖzgeGürel #BayYanlış", "en"),
    ],
)
def test_a_few_english_words_do_not_make_a_post_english(post, language):
    assert language_of(post, "english") == language
