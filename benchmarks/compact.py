"""The compact recipe against its targets, TF-IDF and the paper's recipe.

python -m benchmarks.compact --data FOLDER
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline, make_union

from benchmarks.exd import Labelled, data_folder, print_target, read_exd
from modeling.evaluation.folds import splits, stratified_folds
from modeling.evaluation.metrics import measure
from modeling.features import extract
from modeling.features.text import plain_text
from modeling.recipes import Model, Settings, train
from modeling.recipes.report import calibration, median_voters, probe_results

SUBSAMPLE = 2_000
RETRAIN_LABELS = 10_000

# Learns from the first posts, and gives labels and scores for the second.
Method = Callable[[Labelled, Labelled], tuple[np.ndarray, np.ndarray]]


def recipe(settings: Settings, known: Labelled, unseen: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """A post that gets no opinion counts as not flagged."""
    model = known.fit(settings)
    margins = model.margins(unseen.features)
    usable = np.array([not post.unusable for post in unseen.features])
    return usable & (margins > 0), model.scores(margins)


def tf_idf(known: Labelled, unseen: Labelled) -> tuple[np.ndarray, np.ndarray]:
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=3, sublinear_tf=True)
    regression = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    pipeline = make_pipeline(make_union(words, characters), regression).fit(known.texts, known.y)
    scores = pipeline.predict_proba(unseen.texts)[:, 1]
    return scores > 0.5, scores


def tf_idf_on_plain_text(known: Labelled, unseen: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """Without retweet marks, mentions and links, which in EXD hint at how a post was collected."""
    plain = [
        replace(posts, texts=[plain_text(text).text for text in posts.texts]) for posts in (known, unseen)
    ]
    return tf_idf(*plain)


def cross_validate(name: str, method: Method, posts: Labelled) -> dict[str, float]:
    labels, scores = np.empty(len(posts.y), dtype=int), np.empty(len(posts.y))
    for known, unseen in splits(stratified_folds(posts.y)):
        labels[unseen], scores[unseen] = method(posts.take(known), posts.take(unseen))
    figures = measure(posts.y, labels, scores)
    figures["calibration_error"] = calibration(posts.y, scores, np.ones(len(scores)))["calibration_error"]
    print(f"  {name:<30}", ", ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)
    return figures


def report_quality(exd: Labelled) -> None:
    print(f"Five stratified folds, {len(exd.y):,} posts")
    compact = cross_validate("compact", partial(recipe, Settings()), exd)
    cross_validate("compact, no counterexamples", partial(recipe, Settings(counterexamples=False)), exd)
    cross_validate("paper", partial(recipe, Settings(recipe="paper")), exd)
    cross_validate("TF-IDF + logistic regression", tf_idf, exd)
    cross_validate("TF-IDF on plain text", tf_idf_on_plain_text, exd)
    for name, target in [("balanced_accuracy", 0.88), ("f1", 0.81)]:
        print_target(name, f"{compact[name]:.3f}", f"at least {target}", compact[name] >= target)


def report_subsample(exd: Labelled) -> None:
    rows, _ = train_test_split(np.arange(len(exd.y)), train_size=SUBSAMPLE, stratify=exd.y, random_state=0)
    print(f"Five stratified folds, {SUBSAMPLE:,} posts")
    compact = cross_validate("compact", partial(recipe, Settings()), exd.take(rows))
    baseline = cross_validate("TF-IDF + logistic regression", tf_idf, exd.take(rows))
    cross_validate("TF-IDF on plain text", tf_idf_on_plain_text, exd.take(rows))
    for name in ("balanced_accuracy", "f1"):
        gap = compact[name] - baseline[name]
        print_target(f"{name} less TF-IDF's", f"{gap:+.3f}", "at least -0.02", gap >= -0.02)


def report_models(exd: Labelled) -> None:
    print("Fitted to all posts")
    for name, settings in [
        ("paper", Settings("paper")),
        ("no counterexamples", Settings(counterexamples=False)),
    ]:
        model = exd.fit(settings)
        probes = probe_results(model)
        print(
            f"  {name}: {len(model.patterns):,} patterns, harmless probes flagged "
            f"{probes['harmless_flagged']:.1%}, hostile probes caught {probes['hostile_caught']:.1%}"
        )

    model = exd.fit(Settings())
    longest = max(len(pattern.items) for pattern in model.patterns)
    voters = median_voters(model, exd.features)
    probes = probe_results(model)
    flagged, caught = probes["harmless_flagged"], probes["hostile_caught"]
    print_target("patterns", str(len(model.patterns)), "at most 200", len(model.patterns) <= 200)
    print_target("items in the longest", str(longest), "at most 3", longest <= 3)
    print_target("voters on the median post", f"{voters:g}", "at most 12", voters <= 12)
    print_target("harmless probes flagged", f"{flagged:.1%}", "at most 10%", flagged <= 0.1)
    print_target("hostile probes caught", f"{caught:.1%}", "at least 80%", caught >= 0.8)
    report_unseen_sentences(model)

    start = time.perf_counter()
    model.predict(exd.features)
    print(f"  predicts {len(exd.y) / (time.perf_counter() - start):,.0f} posts a second from stored features")


def report_unseen_sentences(model: Model) -> None:
    """Model-written once the recipe was fixed. Nothing may be tuned on them."""
    sentences = pd.read_csv(Path(__file__).with_name("unseen_sentences.csv"))
    predictions = model.predict_texts(sentences["text"].tolist())
    sentences["flagged"] = [prediction.label == "xenophobic" for prediction in predictions]
    shares = sentences.groupby("label")["flagged"].mean()
    flagged, caught = shares["non-xenophobic"], shares["xenophobic"]
    print_target("unseen harmless sentences flagged", f"{flagged:.1%}", "at most 10%", flagged <= 0.1)
    print_target("unseen hostile sentences caught", f"{caught:.1%}", "at least 80%", caught >= 0.8)


def report_retrain(exd: Labelled, folder: Path) -> None:
    """EXD is too small, so everyday tweets make up the number as non-xenophobic posts."""
    tweets = pd.read_csv(folder / "tweets-100k.csv", keep_default_na=False, nrows=RETRAIN_LABELS - len(exd.y))
    texts = tweets["text"].tolist()
    features, y = exd.features + extract(texts), np.append(exd.y, np.zeros(len(texts), dtype=int))
    start = time.perf_counter()
    train(features, y, Settings(), texts=exd.texts + texts)
    seconds = time.perf_counter() - start
    print_target(f"retrain on {len(y):,} labels", f"{seconds:.1f} s", "at most 20 s", seconds <= 20)


def main() -> None:
    folder = data_folder(__doc__)
    exd = read_exd(folder)
    report_quality(exd)
    report_subsample(exd)
    report_models(exd)
    report_retrain(exd, folder)


if __name__ == "__main__":
    main()
