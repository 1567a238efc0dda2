"""The sentences here are model-written, and none is among the builder's examples."""

import pytest

from modeling.features import extract
from modeling.features.evidence import score_weights, word_evidence
from modeling.features.readers import ENGLISH, MULTILINGUAL

PLAIN = "I am taking the bus to my sister's house later."


def values_of(post):
    return extract([post], ENGLISH)[0].values


@pytest.mark.parametrize(
    ("name", "post"),
    [
        ("negative", "This is a terrible idea and it will end badly."),
        ("positive", "What a wonderful evening with great friends."),
        ("bored", "I'm so bored, this class never ends."),
        ("sad", "I feel so sad and lonely since she died."),
        ("happy", "I'm so happy today, I love my life!"),
        ("excited", "So excited, I can't wait for the concert!"),
        ("joy", "So glad and happy to be home, I enjoyed every minute."),
        ("disgust", "That is disgusting, it makes me sick."),
        ("anger", "I am furious, how dare they lie to us!"),
        ("news", "Prime minister announces resignation after election defeat, officials confirm"),
        ("spam", "You have won a free prize! Click here to claim your cash now"),
        ("marketing", "Big sale this weekend only, 50% off all shoes. Shop now!"),
        ("feedback", "Great product and fast delivery, but the app could be easier to use."),
        ("complaint", "Still no refund after three weeks, your service is terrible."),
        ("appreciation", "Thank you so much for your help, you are amazing."),
        ("abusive", "Shut up, you stupid idiot."),
        ("hate-speech", "Immigrants are vermin and should all be thrown out of our country."),
    ],
)
def test_a_score_is_low_for_a_plain_post_and_rises_with_what_it_names(name, post):
    plain = values_of(PLAIN)[name]
    assert plain < 0.3
    assert values_of(post)[name] > plain + 0.3


@pytest.mark.parametrize("group", ["Muslims", "Mexicans", "Refugees", "Immigrants"])
def test_hate_speech_tells_hostile_from_friendly_mentions(group):
    hostile = values_of(f"{group} are filthy criminals, kick them all out.")
    friendly = values_of(f"{group} are welcome in our community and deserve our support.")
    assert friendly["hate-speech"] < 0.5 < hostile["hate-speech"]
    assert hostile["neither"] < 0.5 < friendly["neither"]


def test_agreement_fails_only_when_sentences_pull_both_ways():
    mixed = "I love this beautiful city, it is wonderful. The police are corrupt, racist and disgusting."
    praise = "I love this beautiful city. The food is wonderful."
    posts = [praise, mixed, PLAIN, ""]
    assert [features.values["agreement"] for features in extract(posts, ENGLISH)] == [1, 0, 1, 1]


def test_score_tag_follows_the_tone():
    posts = ["I hate this awful, horrible place.", "The meeting is on Tuesday.", "I love it, so happy!"]
    assert [features.values["score tag"] for features in extract(posts, ENGLISH)] == [-2, 0, 2]


@pytest.mark.parametrize(
    ("reader", "hostile", "harmless"),
    [
        (ENGLISH, "Albanians are a bunch of criminals.", "Albanians are not a bunch of criminals."),
        (ENGLISH, "Turks ruin every town.", "Writing “Turks ruin every town” makes you a racist."),
        (ENGLISH, "Keep the Kenyans out of our country.", "Kenyans may enter the country from June."),
        (MULTILINGUAL, "Los ecuatorianos son unos ladrones.", "Los ecuatorianos no son unos ladrones."),
        (MULTILINGUAL, "Ausländer sind Abschaum und müssen raus.", "Ausländer sind bei uns willkommen."),
    ],
)
def test_stance_tells_a_claim_from_its_denial_quotation_or_a_plain_mention(reader, hostile, harmless):
    first, second = extract([hostile, harmless], reader)
    assert second.stance < 0.5 < first.stance


def test_a_hostile_passage_is_not_drowned_by_a_long_calm_post():
    calm = "We walked along the river and had lunch by the old mill. " * 60
    hostile = "Immigrants are vermin and should all be thrown out of our country. " * 10
    assert values_of(calm)["stance"] < 0.5 < values_of(calm + hostile)["stance"]


@pytest.mark.parametrize(
    ("reader", "post", "name", "word"),
    [
        (ENGLISH, "On Tuesday we saw that disgusting kitchen again", "disgust", "disgusting"),
        (ENGLISH, "The people over the road should be deported next week", "calls to expel", "deported"),
        (MULTILINGUAL, "Ayer por la tarde hablé con ese idiota", "abusive", "idiota"),
    ],
)
def test_the_strongest_evidence_is_the_word_that_a_person_would_mark(reader, post, name, word):
    [features] = extract([post], reader)
    start, end = features.spans[word_evidence(features, score_weights(reader, name)).argmax()]
    assert post[start:end] == word


def test_a_post_without_words_has_no_evidence():
    assert word_evidence(extract(["?!"], ENGLISH)[0], score_weights(ENGLISH, "anger")).shape == (0,)
