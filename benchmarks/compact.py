"""The compact recipe against its targets, TF-IDF and the paper's recipe.

python -m benchmarks.compact --data FOLDER [--parts PART ...] [--released CHECKOUT]
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from threadpoolctl import threadpool_limits

from benchmarks.exd import Labelled, at_least, at_most, data_parser, flagged, read_exd, read_labelled
from benchmarks.expert_hours import report_labels
from modeling.evaluation.folds import splits, stratified_folds
from modeling.evaluation.metrics import measure
from modeling.features import extract
from modeling.features.build.corpus import Corpus
from modeling.features.readers import ENGLISH, MULTILINGUAL, PAPER
from modeling.recipes import Model, Settings, train
from modeling.recipes.report import calibration, median_voters
from modeling.recipes.settings import MAX_UNLABELLED
from modeling.recipes.shipped import probes

PARTS = ("quality", "sentences", "stability", "labels", "spanish", "paper", "speed")
RETRAIN_LABELS = 10_000
SPEED_TURNS = 3
REPLIES = ("counter-speech", "negation")

# Learns from the first posts, and gives labels and scores for the second.
Method = Callable[[Labelled, Labelled], tuple[np.ndarray, np.ndarray]]


def recipe(settings: Settings, known: Labelled, unseen: Labelled) -> tuple[np.ndarray, np.ndarray]:
    model = known.fit(settings)
    return flagged(model, unseen.features), model.scores(model.margins(unseen.features))


def tf_idf(known: Labelled, unseen: Labelled) -> tuple[np.ndarray, np.ndarray]:
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=3, sublinear_tf=True)
    regression = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    pipeline = make_pipeline(make_union(words, characters), regression).fit(known.texts, known.y)
    scores = pipeline.predict_proba(unseen.texts)[:, 1]
    return scores > 0.5, scores


def cross_validate(name: str, method: Method, posts: Labelled) -> dict[str, float]:
    labels, scores = np.empty(len(posts.y), dtype=int), np.empty(len(posts.y))
    for known, unseen in splits(stratified_folds(posts.y)):
        labels[unseen], scores[unseen] = method(posts.take(known), posts.take(unseen))
    figures = measure(posts.y, labels, scores)
    figures["calibration_error"] = calibration(posts.y, scores, np.ones(len(scores)))["calibration_error"]
    print(f"  {name:<30}", ", ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)
    return figures


def report_quality(exd: Labelled, model: Model) -> None:
    print(f"EXD in five stratified folds, {len(exd.y):,} posts")
    compact = cross_validate("compact", partial(recipe, Settings()), exd)
    cross_validate("TF-IDF + logistic regression", tf_idf, exd)
    at_least("balanced accuracy", compact["balanced_accuracy"], 0.89)
    at_least("F1", compact["f1"], 0.82)
    at_most("patterns", len(model.patterns), 200, "d")
    print(f"  {median_voters(model, exd.features):g} patterns vote on the median post")


def report_sentences(model: Model) -> None:
    """Model-written, apart from the counterexamples. Nothing may be tuned on them."""
    sentences = probes()
    is_flagged, is_reply = flagged(model, sentences.features), np.isin(sentences.kinds, REPLIES)
    at_most(
        "friendly or neutral probes flagged", is_flagged[(sentences.y == 0) & ~is_reply].mean(), 0.05, ".1%"
    )
    at_most("denials, quotations and replies flagged", is_flagged[is_reply].mean(), 0.12, ".1%")
    at_least("hostile probes caught", is_flagged[sentences.y == 1].mean(), 0.8, ".1%")

    others = pd.read_csv(Path(__file__).with_name("unseen_sentences.csv"))
    others["flagged"] = flagged(model, extract(others["text"].tolist(), ENGLISH))
    shares = others.groupby("label")["flagged"].mean()
    at_most("other harmless sentences flagged", shares["non-xenophobic"], 0.05, ".1%")
    at_least("other hostile sentences caught", shares["xenophobic"], 0.8, ".1%")


def report_adversarial(model: Model, folder: Path) -> None:
    """People wrote these to fool classifiers. The reader was tuned without them."""
    rows = Corpus(folder).table("dynahate").query("held_out")
    rows = rows[rows["plain"].str.contains("migra|refugee|foreigner|asylum", case=False)]
    is_flagged, is_hostile = flagged(model, extract(rows["text"].tolist(), ENGLISH)), rows["label"] == "1"
    print(
        f"  Dynahate's held-out texts about migrants: {is_flagged[~is_hostile].mean():.1%} of "
        f"{sum(~is_hostile)} harmless ones flagged, {is_flagged[is_hostile].mean():.1%} of "
        f"{sum(is_hostile)} hostile ones caught"
    )


def report_stability(exd: Labelled, model: Model) -> None:
    def kept(rows: np.ndarray) -> float:
        keys = {pattern.key for pattern in exd.take(rows).fit(Settings()).patterns}
        return float(np.mean([pattern.key in keys for pattern in model.patterns]))

    orders = [np.random.default_rng(seed).permutation(len(exd.y)) for seed in range(5)]
    at_least("patterns kept in another row order", kept(orders[0]), 1, ".1%")
    shares = [kept(order[: len(order) * 4 // 5]) for order in orders]
    at_least("patterns kept with a fifth fewer labels", float(np.mean(shares)), 0.8, ".1%")


def report_spanish(folder: Path) -> None:
    chile = read_labelled(folder / "chile.csv", MULTILINGUAL)
    print(f"Chilean tweets in five stratified folds, {len(chile.y):,} posts")
    compact = cross_validate("compact", partial(recipe, Settings()), chile)
    baseline = cross_validate("TF-IDF + logistic regression", tf_idf, chile)
    at_least("Spanish F1, against TF-IDF's", compact["f1"], baseline["f1"])
    model, sentences = chile.fit(Settings()), probes(MULTILINGUAL, ["es"])
    is_flagged = flagged(model, sentences.features)
    at_most("Spanish patterns", len(model.patterns), 200, "d")
    at_most("harmless Spanish probes flagged", is_flagged[sentences.y == 0].mean(), 0.1, ".1%")
    at_least("hostile Spanish probes caught", is_flagged[sentences.y == 1].mean(), 0.8, ".1%")


def report_speed(exd: Labelled, folder: Path, released: Path | None) -> None:
    """EXD is too small, so everyday tweets make up the numbers."""
    tweets = pd.read_csv(folder / "tweets-100k.csv", keep_default_na=False)
    added = RETRAIN_LABELS - len(exd.y)
    texts = tweets["text"].tolist()[: added + MAX_UNLABELLED]
    posts, y = extract(texts, ENGLISH), np.append(exd.y, np.zeros(added, dtype=int))
    start = time.perf_counter()
    train(
        exd.features + posts[:added], y, Settings(), texts=exd.texts + texts[:added], unlabelled=posts[added:]
    )
    at_most(
        f"seconds to retrain on {len(y):,} labels, with the teacher", time.perf_counter() - start, 30, ".1f"
    )

    # In turns, and the best of each, because a shared machine's speed drifts.
    checkouts = [Path(__file__).parents[1], *([released] if released else [])]
    rates = np.max([[predict_rate(one, folder) for one in checkouts] for _ in range(SPEED_TURNS)], axis=0)
    print(f"  posts a second through predict: {' against '.join(f'{rate:,.0f}' for rate in rates)}")
    if released:
        at_least("times as fast as the released predict", rates[0] / rates[1], 3, ".2f")


def predict_rate(checkout: Path, folder: Path) -> float:
    """`xenoweb predict` on EXD, start-up included, with a model of 1,000 of its labels."""
    exd = (folder / "exd.csv").resolve()
    table = pd.read_csv(exd)
    with tempfile.TemporaryDirectory() as home:
        run = partial(subprocess.run, cwd=checkout, env=os.environ | {"XENOWEB_HOME": home}, check=True)
        table.sample(1000, random_state=0).to_csv(
            Path(home, "labels.csv"), index=False, quoting=csv.QUOTE_ALL
        )
        for arguments in (["import", f"{home}/labels.csv"], ["train"], ["predict", str(exd)]):
            start = time.perf_counter()
            run([sys.executable, "-m", "xenoweb", *arguments, "--study", "EXD"], stdout=subprocess.DEVNULL)
        return len(table) / (time.perf_counter() - start)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--released", type=Path, help="a checkout of 0.1.0, to time `predict` beside")
    arguments = parser.parse_args()
    folder = arguments.data

    exd = read_exd(folder)
    model = exd.fit(Settings())
    reports: dict[str, Callable[[], object]] = {
        "quality": lambda: report_quality(exd, model),
        "sentences": lambda: (report_sentences(model), report_adversarial(model, folder)),
        "stability": lambda: report_stability(exd, model),
        "labels": lambda: report_labels(exd),
        "spanish": lambda: report_spanish(folder),
        "paper": lambda: cross_validate("paper", partial(recipe, Settings("paper")), read_exd(folder, PAPER)),
        "speed": lambda: report_speed(exd, folder, arguments.released),
    }
    with threadpool_limits(1):
        for part in arguments.parts:
            reports[part]()


if __name__ == "__main__":
    main()
