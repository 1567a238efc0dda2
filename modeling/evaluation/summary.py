"""Tables from whichever cells succeeded. This module imports no scientific library."""

import csv
import io
from collections.abc import Iterable
from statistics import fmean, median, pstdev
from typing import Any

from modeling.evaluation.cells import CELLS, FORMAT_VERSION, METRICS, Cell

RANKED_METRICS = ("balanced_accuracy", "f1")
ALLOWED_LOSS = 0.01


def summarise(results: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """The paper's Tables 9 to 11, ready for JSON, from results of `run_cell`.

    `rows` has one entry for each cell, best mean balanced accuracy first: `name`, `representation`,
    `classifier`, `interpretable`, and under each metric `folds`, `mean`, `median`, `std`, `ranks` (by
    fold) and `mean_rank`. `ranking[metric][fold]` lists the names from best to worst. `missing` names the
    cells without a result.
    """
    by_cell = {Cell(result["representation"], result["classifier"]): result for result in results}
    if any(result["format"] != FORMAT_VERSION for result in by_cell.values()):
        raise ValueError("These results come from another version of the experiment. Run it again.")
    fold_kinds = {result["fold_kind"] for result in by_cell.values()}
    if len(fold_kinds) > 1:
        raise ValueError("Results from different kinds of folds cannot be ranked together.")

    rows = [_row(cell, by_cell[cell]["folds"]) for cell in CELLS if cell in by_cell]
    rows.sort(key=lambda row: -row["balanced_accuracy"]["mean"])
    for metric in METRICS:
        _add_ranks([row[metric] for row in rows])
    return {
        "format": FORMAT_VERSION,
        "fold_kind": next(iter(fold_kinds), None),
        "rows": rows,
        "ranking": {metric: _ranking(rows, metric) for metric in RANKED_METRICS},
        "missing": [cell.name for cell in CELLS if cell not in by_cell],
    }


def _row(cell: Cell, folds: list[dict[str, float]]) -> dict[str, Any]:
    row: dict[str, Any] = {"name": cell.name, **cell._asdict(), "interpretable": cell.interpretable}
    for metric in METRICS:
        values = [fold[metric] for fold in folds]
        # The paper's STD divides by the number of folds.
        row[metric] = {
            "folds": values,
            "mean": fmean(values),
            "median": median(values),
            "std": pstdev(values),
        }
    return row


def _add_ranks(figures: list[dict[str, Any]]) -> None:
    """Rank 1 is the best in its fold, and tied cells share the mean of their ranks."""
    for figure in figures:
        figure["ranks"] = []
        for fold, value in enumerate(figure["folds"]):
            rivals = [other["folds"][fold] for other in figures]
            figure["ranks"].append(sum(rival > value for rival in rivals) + (rivals.count(value) + 1) / 2)
        figure["mean_rank"] = fmean(figure["ranks"])


def _ranking(rows: list[dict[str, Any]], metric: str) -> list[list[str]]:
    names = [row["name"] for row in rows]
    by_fold = zip(*(row[metric]["ranks"] for row in rows), strict=True)
    return [[name for _, name in sorted(zip(ranks, names, strict=True))] for ranks in by_fold]


def fewest_trees(accuracy: list[float]) -> int:
    """The smallest forest within 1% of the largest. `accuracy[n - 1]` is that of n trees."""
    return next(
        trees for trees, value in enumerate(accuracy, 1) if value >= (1 - ALLOWED_LOSS) * accuracy[-1]
    )


def results_csv(summary: dict[str, Any]) -> str:
    """Tables 9 and 10: a line for each cell and metric, with each fold's value."""
    lines = [
        [row["name"], "yes" if row["interpretable"] else "no", title]
        + [f"{value:.4f}" for value in (*row[metric]["folds"], row[metric]["mean"], row[metric]["std"])]
        for row in summary["rows"]
        for metric, title in METRICS.items()
    ]
    return _csv(["Combination", "Interpretable", "Metric", *_fold_titles(summary), "Mean", "STD"], lines)


def ranks_csv(summary: dict[str, Any]) -> str:
    """Table 11: a line for each metric and cell, with its rank in each fold."""
    lines = [
        [METRICS[metric], row["name"]]
        + [f"{rank:g}" for rank in (*row[metric]["ranks"], row[metric]["mean_rank"])]
        for metric in RANKED_METRICS
        for row in sorted(summary["rows"], key=lambda row: row[metric]["mean_rank"])
    ]
    return _csv(["Metric", "Combination", *_fold_titles(summary), "Mean rank"], lines)


def _fold_titles(summary: dict[str, Any]) -> list[str]:
    return [f"Fold {number}" for number in range(1, len(summary["ranking"]["f1"]) + 1)]


def _csv(header: list[str], lines: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *lines])
    return text.getvalue()
