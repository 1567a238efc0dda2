"""Gather the tables of all scores into one, so that the reader learns everything about a text at once."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.features.build import examples
from modeling.features.build.corpus import Corpus
from modeling.features.build.sources import TRAIN
from modeling.features.build.stance import stance_table
from modeling.features.build.written import example_rows, stance_rows
from modeling.features.names import STANCE

# How often a text of each file is read in training. Dynahate is what teaches stance.
_PASSES = {
    "dynahate": 1.8,
    "measuring-hate": 1.0,
    "davidson": 0.25,
    "goemotions": 0.2,
    "tweeteval-sentiment": 1.0,
    "tweeteval-emotion": 1.5,
    "tweeteval-offensive": 1.0,
    "sms-spam": 0.4,
    "tweets-100k": 1.0,
}
_RARE_EMOTIONS = "anger|disgust|excitement|grief|joy|sadness"
_RARE_EMOTION_PASSES = 1.5
# A row of a table this long weighs 1. Rows of shorter tables weigh more, or their scores would be neglected.
_USUAL_ROWS = 8_000
_STANCE_WEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class Lessons:
    """A lesson is one table of one score."""

    names: list[str]  # of the scores
    score_numbers: np.ndarray  # for each lesson, its score's place in `names`
    texts: list[str]
    passes: np.ndarray  # for each text, how often it is read
    targets: np.ndarray  # texts × lessons, from 0 to 1
    weights: np.ndarray  # texts × lessons, 0 where the table lacks the text
    kinds: np.ndarray  # for each text, the number of the theme that it is an example of, or -1
    kind_names: list[str]

    def sample(self, size: int) -> list[str]:
        return [self.texts[row] for row in np.random.default_rng(0).permutation(len(self.texts))[:size]]


def score_tables(corpus: Corpus, taught: pd.DataFrame, languages: list[str]) -> dict[str, list[pd.DataFrame]]:
    """For each score, its tables of texts and targets."""
    tables = {name: [source.rows(corpus) for source in sources] for name, sources in TRAIN.items()}
    for name, question in examples.QUESTIONS.items():
        written = question.examples + (examples.HEADLINES if name == "news" else ())
        tables[name] = [pd.concat([taught[taught["score"] == name], example_rows(written)])]
    # Tweets that people read and labelled with an emotion stand in for posts that are not spam.
    not_spam = corpus.table("tweeteval-emotion").assign(target=0.0)
    tables["spam"] = [pd.concat([*tables["spam"], not_spam, example_rows(examples.SPAM_EXAMPLES)])]

    written_stance = pd.concat([stance_rows(language) for language in languages])
    tables[STANCE] = [stance_table(corpus, written_stance)]
    tables["hate-speech"].append(written_stance)
    return tables


def gather_lessons(tables: dict[str, list[pd.DataFrame]], public_share: float) -> Lessons:
    """Held-out rows stay out. The public files are read `public_share` times as often as usual."""
    lessons = [table[~table["held_out"]] for group in tables.values() for table in group]
    rows = pd.concat([table.assign(lesson=number) for number, table in enumerate(lessons)], ignore_index=True)
    is_rare = (rows["file"] == "goemotions") & rows["label"].str.contains(_RARE_EMOTIONS, na=False)
    public_passes = rows["file"].map(_PASSES).mask(is_rare, _RARE_EMOTION_PASSES)
    # A fraction of a pass is settled by the text, so that every build reads the same texts.
    luck = rows["plain"].map(lambda text: zlib.adler32(text.encode()) % 101 / 101)
    rows["passes"] = (rows["passes"].fillna(public_share * public_passes) + luck).astype(int)

    texts = rows.groupby("plain").agg({"passes": "max", "kind": "first"}).query("passes > 0")
    targets = rows.groupby(["plain", "lesson"])["target"].mean().unstack().loc[texts.index]
    score_numbers = np.repeat(np.arange(len(tables)), [len(group) for group in tables.values()])
    readings = targets.notna().mul(texts["passes"], axis=0).sum().clip(lower=1)
    lesson_weights = np.sqrt(public_share * _USUAL_ROWS / readings).clip(upper=1)
    lesson_weights[score_numbers == list(tables).index(STANCE)] = _STANCE_WEIGHT
    kinds, kind_names = pd.factorize(texts["kind"], sort=True)
    return Lessons(
        names=list(tables),
        score_numbers=score_numbers,
        texts=texts.index.tolist(),
        passes=texts["passes"].to_numpy(),
        targets=targets.fillna(0).to_numpy(np.float32),
        weights=(targets.notna() * lesson_weights).to_numpy(np.float32),
        kinds=kinds,
        kind_names=kind_names.tolist(),
    )
