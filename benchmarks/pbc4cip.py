"""PBC4cip beside a bare forest, on the INTER table of EXD: python -m benchmarks.pbc4cip --data FOLDER"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_validate

from modeling.features import extract
from modeling.features.inter import inter_table
from modeling.features.keywords import mine_keywords
from modeling.patterns import Matcher, PBC4cip, filter_patterns

REPEATS = 5
PREDICTED_ROWS = 50_000


def median_seconds(*tasks: Callable[[], object]) -> list[float]:
    """CPU time, as every task uses one core. They take turns, so that a busy moment slows them alike."""
    seconds = np.empty((REPEATS, len(tasks)))
    for repeat, index in np.ndindex(seconds.shape):
        started = time.process_time()
        tasks[index]()
        seconds[repeat, index] = time.process_time() - started
    return np.median(seconds, axis=0).tolist()


def time_fitting(table: pd.DataFrame, y: np.ndarray) -> None:
    model = PBC4cip(random_state=0)
    forest = RandomForestClassifier(
        n_estimators=model.n_trees,
        criterion="entropy",
        max_features=int(np.log2(table.shape[1])) + 1,
        min_samples_split=3,
        bootstrap=False,
        random_state=0,
    )
    # Reading the patterns writes them out, so that this cost counts too.
    ours, bare = median_seconds(lambda: model.fit(table, y).patterns_, lambda: forest.fit(table, y))
    print(
        f"Fit {len(table):,} × {table.shape[1]}: {ours:.3f} s; forest {bare:.3f} s; ratio {ours / bare:.2f}"
    )


def time_patterns(table: pd.DataFrame, y: np.ndarray) -> None:
    model = PBC4cip(random_state=0).fit(table, y)
    matcher = Matcher([pattern.items for pattern in model.patterns_])
    rows = table.sample(PREDICTED_ROWS, replace=True, random_state=0)
    predicting, matching, filtering = median_seconds(
        lambda: model.predict(rows), lambda: matcher.match(rows), lambda: filter_patterns(model.patterns_)
    )
    kept = len(filter_patterns(model.patterns_))
    print(f"Predict: {PREDICTED_ROWS / predicting:,.0f} rows a second")
    print(f"Match the patterns without their trees: {PREDICTED_ROWS / matching:,.0f} rows a second")
    print(f"Filter {len(model.patterns_):,} patterns to {kept:,}: {filtering:.2f} s")


def score_breast_cancer() -> None:
    table, y = load_breast_cancer(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_validate(PBC4cip(random_state=0), table, y, cv=folds, scoring="balanced_accuracy")
    print(
        f"Breast cancer: balanced accuracy {scores['test_score'].mean():.3f}; the authors' package gets 0.950"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds exd.csv")
    posts = pd.read_csv(parser.parse_args().data / "exd.csv", keep_default_na=False)
    features, y = extract(posts["text"].tolist()), posts["label"].to_numpy()
    table = inter_table(features, mine_keywords([post.cleaned for post in features], y))

    some = np.random.default_rng(0).permutation(len(y))[:2000]
    time_fitting(table.iloc[some], y[some])
    time_fitting(table, y)
    time_patterns(table, y)
    score_breast_cancer()


if __name__ == "__main__":
    main()
