"""ROC areas on rows that no score was fitted on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from modeling.features.build.corpus import Corpus
from modeling.features.build.sources import CHECK, NEITHER, TRAIN
from modeling.features.scorers import Scorers


class Measure(NamedTuple):
    score: str
    data: str
    rows: int
    positives: int
    roc_area: float


def measure(name: str, data: str, rows: pd.DataFrame, scorers: Scorers) -> Measure:
    scores = [scorers.score(reading.tokens, reading.vectors)[name] for reading in rows["reading"]]
    return _measure(name, data, rows["target"].to_numpy() > 0.5, scores)


def measure_on_human_labels(scorers: Scorers, corpus: Corpus) -> Iterator[Measure]:
    for name, sources in (TRAIN | {"neither": [NEITHER]}).items():
        for source in sources:
            yield measure(name, f"{source.file}, held out", source.rows(corpus).query("held_out"), scorers)
    for name, sources in CHECK.items():
        for source in sources:
            yield measure(name, f"{source.file}, check", source.rows(corpus), scorers)

    # No file labels posts as news or not, so real headlines stand against everyday tweets.
    headlines = corpus.prepare(pd.DataFrame({"text": corpus.table("ag-news")["title"]}))
    tweets = corpus.table("crowdflower-emotion").head(len(headlines))
    mixed = pd.concat([headlines.assign(target=1), tweets.assign(target=0)])
    yield measure("news", "ag-news titles against crowdflower-emotion, check", mixed, scorers)

    polar = corpus.table("tweeteval-sentiment").query("held_out and label != 'neutral'")
    positive = polar.assign(target=polar["label"] == "positive")
    yield measure("score tag", "tweeteval-sentiment, held out", positive, scorers)
    yield _measure_agreement(polar, scorers)


def _measure_agreement(polar: pd.DataFrame, scorers: Scorers) -> Measure:
    """Two tweets are joined into one post, which agrees when people gave both the same label."""
    pairs = np.arange(len(polar) // 2 * 2).reshape(-1, 2)
    posts = polar["plain"].to_numpy()[pairs].tolist()
    labels = polar["label"].to_numpy()[pairs]
    flags = [scorers.score_post(post)[0]["agreement"] for post in posts]
    return _measure(
        "agreement", "pairs of tweeteval-sentiment, held out", labels[:, 0] == labels[:, 1], flags
    )


def _measure(name: str, data: str, truth: np.ndarray, scores: list[float]) -> Measure:
    return Measure(name, data, len(truth), int(truth.sum()), roc_auc_score(truth, scores))
