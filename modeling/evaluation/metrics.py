"""How good predictions are. Everywhere, 1 is xenophobic and 0 is not."""

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


def confusion(y: ArrayLike, predicted: ArrayLike) -> dict[str, int]:
    """Counts of true and false positives and negatives."""
    counts = np.bincount(_outcomes(y, predicted), minlength=4).tolist()
    return dict(
        zip(("true_negative", "false_positive", "false_negative", "true_positive"), counts, strict=True)
    )


def measure(y: ArrayLike, predicted: ArrayLike, scores: ArrayLike) -> dict[str, float]:
    """Balanced accuracy, F1, precision, recall and ROC area. A higher score means more xenophobic."""
    outcomes, levels = _prepare(y, predicted, scores)
    return _measure(outcomes, levels)


def bootstrap_intervals(
    y: ArrayLike, predicted: ArrayLike, scores: ArrayLike, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """A 95% interval for each figure of `measure`. Rows are drawn within each class, so both stay."""
    outcomes, levels = _prepare(y, predicted, scores)
    random = np.random.default_rng(seed)
    classes = [np.flatnonzero(outcomes < 2), np.flatnonzero(outcomes >= 2)]
    samples = []
    for _ in range(RESAMPLES):
        rows = np.concatenate([random.choice(members, len(members)) for members in classes])
        samples.append(_measure(outcomes[rows], levels[rows]))
    intervals = {}
    for name in samples[0]:
        low, high = np.percentile([sample[name] for sample in samples], [2.5, 97.5])
        intervals[name] = (float(low), float(high))
    return intervals


def _outcomes(y: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """Each row's place in the flattened confusion matrix."""
    return 2 * np.asarray(y, dtype=int) + np.asarray(predicted, dtype=int)


def _prepare(y: ArrayLike, predicted: ArrayLike, scores: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    if np.unique(y).tolist() != [0, 1]:
        raise ValueError("Measuring needs both xenophobic and non-xenophobic posts.")
    return _outcomes(y, predicted), np.unique(scores, return_inverse=True)[1]


def _measure(outcomes: np.ndarray, levels: np.ndarray) -> dict[str, float]:
    """Works from counts: scikit-learn's functions would check and sort again for each resample."""
    true_negative, false_positive, false_negative, true_positive = np.bincount(outcomes, minlength=4).tolist()
    positives, negatives = true_positive + false_negative, true_negative + false_positive
    flagged = true_positive + false_positive

    is_positive = outcomes >= 2
    negatives_at = np.bincount(levels[~is_positive], minlength=levels.max() + 1)
    negatives_beaten = np.cumsum(negatives_at) - negatives_at / 2
    return {
        "balanced_accuracy": (true_positive / positives + true_negative / negatives) / 2,
        "f1": 2 * true_positive / (positives + flagged),
        "precision": true_positive / flagged if flagged else 0.0,
        "recall": true_positive / positives,
        "roc_area": float(negatives_beaten[levels[is_positive]].mean() / negatives),
    }
