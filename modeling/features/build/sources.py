"""Which human labels teach each score, and which only measure it."""

from dataclasses import dataclass

import pandas as pd

from modeling.features.build.corpus import Corpus


@dataclass(frozen=True)
class Source:
    file: str
    yes: str  # labels that count as the score, separated by spaces
    unclear: str = ""  # labels too close to call, whose rows are left out
    column: str = "label"
    language: str = "en"

    def rows(self, corpus: Corpus) -> pd.DataFrame:
        """The file's rows with a `target` of 1 or 0."""
        table = corpus.table(self.file, language=self.language)
        labels = table[self.column].str.split("|")
        is_yes = ~labels.map(set(self.yes.split()).isdisjoint).astype(bool)
        is_clear = labels.map(set(self.unclear.split()).isdisjoint).astype(bool)
        return table.assign(target=is_yes.astype(float))[is_yes | is_clear]


# GoEmotions' own grouping of its labels by sentiment.
_NEGATIVE = "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness sadness"
_POSITIVE = "admiration amusement excitement gratitude joy love optimism pride relief"

TRAIN = {
    "negative": [Source("tweeteval-sentiment", "negative"), Source("goemotions", _NEGATIVE, "remorse")],
    "positive": [
        Source("tweeteval-sentiment", "positive"),
        Source("goemotions", _POSITIVE, "approval caring desire"),
    ],
    "sad": [
        Source("tweeteval-emotion", "sadness"),
        Source("goemotions", "sadness grief", "disappointment remorse"),
    ],
    "happy": [
        Source("tweeteval-emotion", "joy", "optimism"),
        Source("goemotions", "joy amusement love relief excitement", "admiration gratitude optimism pride"),
    ],
    "excited": [Source("goemotions", "excitement", "joy")],
    # TweetEval has no neutral posts, so its "joy" would take in any that is not angry or sad.
    "joy": [Source("goemotions", "joy", "amusement excitement love relief")],
    "disgust": [Source("goemotions", "disgust")],
    "anger": [Source("tweeteval-emotion", "anger"), Source("goemotions", "anger", "annoyance disgust")],
    "spam": [Source("sms-spam", "1")],
    "appreciation": [Source("goemotions", "gratitude admiration", "approval love pride")],
    "abusive": [Source("tweeteval-offensive", "1"), Source("davidson", "hate offensive", column="class3")],
    "hate-speech": [
        Source("measuring-hate", "1"),
        Source("dynahate", "1"),
        Source("davidson", "hate", column="class3"),
    ],
}

# Never fitted on. "neither" has no weights of its own, so only held-out rows can measure it.
CHECK = {
    "bored": [Source("crowdflower-emotion", "boredom")],
    "sad": [Source("crowdflower-emotion", "sadness", "worry")],
    "happy": [Source("crowdflower-emotion", "happiness fun love relief", "enthusiasm surprise")],
    "anger": [Source("crowdflower-emotion", "anger hate")],
    "spam": [Source("youtube-spam", "1")],
    "complaint": [Source("complaints", "1")],
    "hate-speech": [Source("exd", "1")],
}
STANCE_CHECK = {"en": Source("exd", "1"), "es": Source("chile", "1", language="es")}
NEITHER = Source("davidson", "neither", column="class3")
