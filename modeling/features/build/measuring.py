"""ROC areas on rows that no score was fitted on."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from modeling.features.build.corpus import Corpus, prepared
from modeling.features.build.sources import CHECK, NEITHER, STANCE_CHECK, TRAIN
from modeling.features.build.written import written_sentences
from modeling.features.names import STANCE
from modeling.features.reader import Reader

_MOST_ROWS = 8_000


class Measure(NamedTuple):
    score: str
    data: str
    rows: int
    positives: int
    roc_area: float


def measure(name: str, data: str, rows: pd.DataFrame, reader: Reader) -> Measure:
    rows = rows.head(_MOST_ROWS)
    scores = [_scores(reader, text)[name] for text in rows["plain"]]
    return _measure(name, data, rows["target"].to_numpy() > 0.5, scores)


def measure_on_human_labels(reader: Reader, corpus: Corpus) -> Iterator[Measure]:
    for name, sources in (TRAIN | {"neither": [NEITHER]}).items():
        for source in sources:
            yield measure(name, f"{source.file}, held out", source.rows(corpus).query("held_out"), reader)
    for name, sources in CHECK.items():
        for source in sources:
            yield measure(name, f"{source.file}, check", source.rows(corpus), reader)

    # No file labels posts as news or not, so real headlines stand against everyday tweets.
    headlines = prepared(pd.DataFrame({"text": corpus.table("ag-news")["title"].head(_MOST_ROWS // 2)}))
    tweets = corpus.table("crowdflower-emotion").head(len(headlines))
    mixed = pd.concat([headlines.assign(target=1), tweets.assign(target=0)])
    yield measure("news", "ag-news titles against crowdflower-emotion, check", mixed, reader)

    polar = corpus.table("tweeteval-sentiment").query("held_out and label != 'neutral'")
    positive = polar.assign(target=polar["label"] == "positive")
    yield measure("score tag", "tweeteval-sentiment, held out", positive, reader)
    yield _measure_agreement(polar, reader)


def measure_stance(reader: Reader, corpus: Corpus, languages: list[str]) -> Iterator[Measure]:
    for source in TRAIN["hate-speech"]:
        yield measure(STANCE, f"{source.file}, held out", source.rows(corpus).query("held_out"), reader)
    for language in languages:
        unseen = written_sentences(language).query("held_out")
        yield measure(STANCE, f"model-written counterexamples ({language}), held out", unseen, reader)
        check = STANCE_CHECK[language]
        yield measure(STANCE, f"{check.file}, check", check.rows(corpus), reader)


@cache
def _scores(reader: Reader, text: str) -> dict[str, float]:
    return reader.read(text).scores


def _measure_agreement(polar: pd.DataFrame, reader: Reader) -> Measure:
    """Two tweets are joined into one post, which agrees when people gave both the same label."""
    pairs = np.arange(len(polar) // 2 * 2).reshape(-1, 2)
    posts = polar["plain"].to_numpy()[pairs].tolist()
    labels = polar["label"].to_numpy()[pairs]
    flags = [reader.read("\n".join(post)).scores["agreement"] for post in posts]
    return _measure(
        "agreement", "pairs of tweeteval-sentiment, held out", labels[:, 0] == labels[:, 1], flags
    )


def _measure(name: str, data: str, truth: np.ndarray, scores: list[float]) -> Measure:
    return Measure(name, data, len(truth), int(truth.sum()), roc_auc_score(truth, scores))
