"""Whether the findings' intervals hold the truth, and what a measuring round's labels are worth.

pip install ppi-python
python -m benchmarks.findings.coverage --data FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from annotation.batches.frame import Array
from benchmarks.findings.scenarios import LABELS, SCENARIOS, Result, Scenario, measuring_round, no_model
from benchmarks.findings.study import Corpus

RARE = 0.03
LEAST_COVERAGE = 0.93
LEAST_WORTH = {"20%": 1200, "3%": 800}


def corpora(folder: Path) -> dict[str, Corpus]:
    """EXD, and EXD with few of its xenophobic posts. The scores are out of fold, from TF-IDF."""
    table = pd.read_csv(folder / "exd.csv", keep_default_na=False)
    truth = table["label"].to_numpy()
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), LogisticRegression(C=10)
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_predict(model, table["text"], truth, cv=folds, method="predict_proba")[:, 1]
    others = np.flatnonzero(truth == 0)
    few = np.random.default_rng(0).choice(
        np.flatnonzero(truth), round(len(others) * RARE / (1 - RARE)), replace=False
    )
    rare = np.sort(np.concatenate([others, few]))
    return {"20%": Corpus.of(truth, scores), "3%": Corpus.of(truth[rare], scores[rare])}


def with_ppi_py(corpus: Corpus, rng: np.random.Generator) -> list[Result]:
    labelled = rng.permutation(len(corpus.truth)) < LABELS
    data = corpus.truth[labelled], corpus.scores[labelled], corpus.scores[~labelled]
    low, high = ppi_mean_ci(*data, alpha=0.05)
    return [Result(corpus.truth.mean(), ppi_mean_pointestimate(*data).item(), low.item(), high.item())]


def repeated(scenario: Scenario, corpus: Corpus, repeats: int) -> Array:
    """The truths, the figures, and the two ends of the intervals."""
    runs = (scenario(corpus, np.random.default_rng(seed)) for seed in range(repeats))
    return np.array([result for results in runs for result in results]).T


def coverage(results: Array) -> float:
    truth, _, low, high = results
    return float(np.mean((low <= truth) & (truth <= high)))


def print_coverage(by_share: dict[str, Corpus], repeats: int) -> None:
    columns = [f"{share}: {what}" for share in by_share for what in ("holds", "bias", "width")]
    print(f"| Scenario | {' | '.join(columns)} |\n|---{'|---:' * len(columns)}|")
    for title, scenario in SCENARIOS.items():
        cells = []
        for corpus in by_share.values():
            truth, value, low, high = results = repeated(scenario, corpus, repeats)
            held = f"{coverage(results):.1%}{' MISSED' * (coverage(results) < LEAST_COVERAGE)}"
            cells += [held, f"{100 * np.mean(value - truth):+.2f}", f"±{50 * np.mean(high - low):.1f}"]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def print_worth(by_share: dict[str, Corpus], repeats: int) -> None:
    print(f"\n| {LABELS} labels are worth this many drawn plainly | By error | By width | Interval holds |")
    print("|---|---:|---:|---:|")
    for share, corpus in by_share.items():
        mean = corpus.truth.mean()
        plain_variance = mean * (1 - mean) * (1 / LABELS - 1 / len(corpus.truth))
        *_, plain_low, plain_high = repeated(no_model, corpus, repeats)
        for title, scenario in {"A measuring round": measuring_round, "`ppi_py`": with_ppi_py}.items():
            truth, value, low, high = results = repeated(scenario, corpus, repeats)
            by_error = LABELS * plain_variance / np.mean((value - truth) ** 2)
            by_width = LABELS * (np.mean(plain_high - plain_low) / np.mean(high - low)) ** 2
            missed = " MISSED" * int(
                scenario is measuring_round and min(by_error, by_width) < LEAST_WORTH[share]
            )
            cells = f"{by_error:,.0f} | {by_width:,.0f} | {coverage(results):.1%}"
            print(f"| {title}, at {share}{missed} | {cells} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds exd.csv")
    parser.add_argument("--repeats", type=int, default=1000)
    options = parser.parse_args()
    with threadpool_limits(1):
        by_share = corpora(options.data)
        print_coverage(by_share, options.repeats)
        print_worth(by_share, options.repeats)


if __name__ == "__main__":
    main()
