"""The paper's experiment on EXD, beside its Table 9a: python -m benchmarks.grid --data FOLDER"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.evaluation.cells import CELLS, FOLD_KINDS, available_cells
from modeling.evaluation.experiment import run_cell, search_trees
from modeling.evaluation.summary import summarise
from modeling.features import PostFeatures, extract

# Mean "AUC" and F1 from Table 9a, in the order C4.5, kNN, RUSBoost, UnderBagging, PBC4cip.
PAPER = {
    "bow": [(0.839, 0.782), (0.691, 0.526), (0.693, 0.507), (0.705, 0.526), (0.802, 0.567)],
    "tfidf": [(0.827, 0.757), (0.690, 0.519), (0.624, 0.397), (0.626, 0.401), (0.810, 0.583)],
    "word2vec": [(0.700, 0.519), (0.764, 0.596), (0.664, 0.439), (0.638, 0.412), (0.821, 0.637)],
    "inter": [(0.811, 0.718), (0.731, 0.572), (0.781, 0.568), (0.774, 0.530), (0.864, 0.768)],
}


def run_grid(features: list[PostFeatures], y: list[int], folds: str) -> dict[str, Any]:
    """Every cell in turn, then the search for the fewest trees. Returns the summary's rows by name."""
    started, cpu_started = time.perf_counter(), time.process_time()
    results = []
    for cell in available_cells():
        cell_started = time.process_time()
        results.append(run_cell(features, y, *cell, folds))
        print(f"{cell.name}: {time.process_time() - cell_started:.1f} s", file=sys.stderr)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    print(f"{FOLD_KINDS[folds]} folds: all cells in {seconds:.0f} s ({cpu_seconds:.0f} s of CPU time)")

    cpu_started = time.process_time()
    search = search_trees(features, y, folds)
    fewest, accuracy = search["fewest_trees"], search["balanced_accuracy"]
    print(
        f"Fewest trees: {fewest} ({accuracy[fewest - 1]:.3f}, against {accuracy[-1]:.3f} with 150), "
        f"found in {time.process_time() - cpu_started:.0f} s of CPU time"
    )
    return {row["name"]: row for row in summarise(results)["rows"]}


def print_table(grids: dict[str, dict[str, Any]]) -> None:
    sources = ["Paper", *(FOLD_KINDS[folds] for folds in grids)]
    print("| Combination |", " | ".join(f"{source} BA | {source} F1" for source in sources), "|")
    print("|---|" + "--:|" * 2 * len(sources))
    published = [pair for pairs in PAPER.values() for pair in pairs]
    for cell in available_cells():
        paper = published[CELLS.index(cell)]
        ours = [
            rows[cell.name][metric]["mean"]
            for rows in grids.values()
            for metric in ("balanced_accuracy", "f1")
        ]
        print(f"| {cell.name} |", " | ".join(f"{value:.3f}" for value in (*paper, *ours)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds exd.csv")
    parser.add_argument("--folds", nargs="+", choices=FOLD_KINDS, default=["dob-scv", "stratified"])
    arguments = parser.parse_args()

    posts = pd.read_csv(arguments.data / "exd.csv", keep_default_na=False)
    features = extract(posts["text"].tolist())
    with threadpool_limits(1):
        print_table({folds: run_grid(features, posts["label"].tolist(), folds) for folds in arguments.folds})


if __name__ == "__main__":
    main()
