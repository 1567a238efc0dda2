"""What each INTER feature is called and what it means. Standard library only."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    # A score is a probability, a flag is 0 or 1, and the one scale runs from -2 to 2.
    kind: Literal["score", "count", "flag", "scale"]
    description: str
    model_labelled: bool = False


_FEATURES = (
    Feature("negative", "Sentiment", "score", "How negative the post sounds."),
    Feature("positive", "Sentiment", "score", "How positive the post sounds."),
    Feature("agreement", "Sentiment", "flag", "The post does not mix positive and negative sentences."),
    Feature("score tag", "Sentiment", "scale", "Overall tone, from -2 (very negative) to 2 (very positive)."),
    Feature("bored", "Emotion", "score", "How bored the writer sounds.", model_labelled=True),
    Feature("sad", "Emotion", "score", "How sad the writer sounds."),
    Feature("happy", "Emotion", "score", "How pleased, amused or affectionate the writer sounds."),
    Feature("excited", "Emotion", "score", "How excited the writer sounds."),
    Feature("joy", "Emotion", "score", "How much joy the post expresses."),
    Feature("disgust", "Emotion", "score", "How much disgust the post expresses."),
    Feature("anger", "Emotion", "score", "How angry the writer sounds."),
    Feature("news", "Intent", "score", "How much the post reads like a news report.", model_labelled=True),
    Feature("spam", "Intent", "score", "How much the post reads like spam.", model_labelled=True),
    Feature("marketing", "Intent", "score", "How much the post reads like an advert.", model_labelled=True),
    Feature(
        "feedback", "Intent", "score", "How much the post rates or reviews something.", model_labelled=True
    ),
    Feature("complaint", "Intent", "score", "How much the post complains.", model_labelled=True),
    Feature("appreciation", "Intent", "score", "How much the post thanks or praises someone."),
    Feature("abusive", "Abusive content", "score", "How insulting or offensive the language is."),
    Feature("hate-speech", "Abusive content", "score", "How hostile the post is to a group of people."),
    Feature("neither", "Abusive content", "score", "How free the post is of both abuse and hate speech."),
    Feature("ADJ", "Syntax", "count", "The number of adjectives."),
    Feature("AUX", "Syntax", "count", "The number of helping verbs, such as “is”, “have” and “should”."),
    Feature("NUM", "Syntax", "count", "The number of numbers."),
    Feature("PROPN", "Syntax", "count", "The number of names of people, places and organisations."),
    Feature("ALPHAS", "Syntax", "count", "The number of words, leaving out common ones such as “the”."),
    Feature("HASHTAGS", "Syntax", "count", "The number of hashtags."),
    Feature("URLs", "Syntax", "flag", "The post has a link."),
)

FEATURES = {feature.name: feature for feature in _FEATURES}
NAMES = tuple(FEATURES)
# How hostile the writer is to a group. Denying or quoting a hostile claim is not. The paper lacks it.
STANCE = "stance"
# These need spaCy's tagger, which only the paper's reader runs.
TAG_COUNTS = ("ADJ", "AUX", "NUM", "PROPN")


def keyword_column(keyword: str) -> str:
    """A keyword's column name. The quotes keep the word "anger" apart from the score of that name."""
    return f'"{keyword}"'
