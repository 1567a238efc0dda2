"""Leave out of training the posts that are identical after cleaning, and count what is left (Table 7)."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mode

import numpy as np


def kept_rows(cleaned: Sequence[str], y: np.ndarray) -> np.ndarray:
    """One row for each distinct cleaned text, in order: the first that has its twins' commonest label."""
    labels = np.asarray(y).tolist()
    twins = defaultdict(list)
    for row, text in enumerate(cleaned):
        twins[text].append(row)
    kept = []
    for rows in twins.values():
        commonest = mode(labels[row] for row in rows)
        kept.append(next(row for row in rows if labels[row] == commonest))
    return np.array(sorted(kept), dtype=np.intp)


def cleaning_counts(y: np.ndarray, kept: np.ndarray) -> dict[str, dict[str, float | None]]:
    """Class counts before and after cleaning. The imbalance ratio is None when a class is empty."""
    return {"before": _counts(np.asarray(y)), "after": _counts(np.asarray(y)[kept])}


def _counts(y: np.ndarray) -> dict[str, float | None]:
    xenophobic = int((y == 1).sum())
    other = len(y) - xenophobic
    minority, majority = sorted([xenophobic, other])
    return {
        "non-xenophobic": other,
        "xenophobic": xenophobic,
        "total": len(y),
        "imbalance_ratio": round(majority / minority, 2) if minority else None,
    }
