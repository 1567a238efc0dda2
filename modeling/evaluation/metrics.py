"""How good predictions are. Everywhere, 1 is xenophobic and 0 is not.

`weights` say how many posts each row stands for. Without them, each counts once.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

RESAMPLES = 1000
OUTCOMES = ("true_negative", "false_positive", "false_negative", "true_positive")


def confusion(y: ArrayLike, predicted: ArrayLike) -> dict[str, int]:
    """Counts of true and false positives and negatives."""
    return dict(zip(OUTCOMES, np.bincount(_outcomes(y, predicted), minlength=4).tolist(), strict=True))


def measure(
    y: ArrayLike, predicted: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
) -> dict[str, float]:
    """Balanced accuracy, F1, precision, recall and ROC area. A higher score means more xenophobic."""
    return _measure(*_prepare(y, predicted, scores, weights))


def intervals(
    y: ArrayLike, predicted: ArrayLike, scores: ArrayLike, seed: int = 0, weights: ArrayLike | None = None
) -> dict[str, tuple[float, float]]:
    """A 95% interval for each figure of `measure`, by the Bayesian bootstrap with Jeffreys' prior.

    The prior is half a post with each outcome, so ten posts without an error do not pass for certainty.
    """
    outcomes, levels, weights = _prepare(y, predicted, scores, weights)
    values = _measure(outcomes, levels, weights)
    # Draws follow the model's score, so an unseen post would weigh as those with its verdict do.
    alike = [weights[outcomes % 2 == outcome % 2] for outcome in range(4)]
    unseen = [group.mean() if len(group) else weights.mean() for group in alike]
    shapes = np.append(np.ones(len(outcomes)), [0.5] * 4)
    top = levels.max() + 2
    outcomes, levels = np.append(outcomes, range(4)), np.append(levels + 1, [0, top, 0, top])
    weights = np.append(weights, unseen)

    random = np.random.default_rng(seed)
    samples = [_measure(outcomes, levels, weights * random.standard_gamma(shapes)) for _ in range(RESAMPLES)]
    bounds = {name: np.percentile([sample[name] for sample in samples], [2.5, 97.5]) for name in values}
    return {
        name: (min(float(low), values[name]), max(float(high), values[name]))
        for name, (low, high) in bounds.items()
    }


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Jeffreys' 95% interval for a share."""
    low, high = betaincinv(count + 0.5, total - count + 0.5, [0.025, 0.975]).tolist()
    return low if count else 0.0, high if count < total else 1.0


def _outcomes(y: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """Each row's place in OUTCOMES."""
    return 2 * np.asarray(y, dtype=int) + np.asarray(predicted, dtype=int)


def _prepare(
    y: ArrayLike, predicted: ArrayLike, scores: ArrayLike, weights: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The outcome, the rank of the score and the weight, of each row that has a weight."""
    outcomes = _outcomes(y, predicted)
    weights = np.ones(len(outcomes)) if weights is None else np.asarray(weights, dtype=float)
    counted = weights > 0
    if np.unique(np.asarray(y)[counted]).tolist() != [0, 1]:
        raise ValueError("Measuring needs both xenophobic and non-xenophobic posts.")
    return outcomes[counted], np.unique(scores, return_inverse=True)[1][counted], weights[counted]


def _measure(outcomes: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Works from sums: scikit-learn's functions would check and sort again for each resample."""
    true_negative, false_positive, false_negative, true_positive = np.bincount(outcomes, weights, 4).tolist()
    positives, negatives = true_positive + false_negative, true_negative + false_positive
    flagged = true_positive + false_positive

    positive_weights = weights * (outcomes >= 2)
    negatives_at = np.bincount(levels, weights - positive_weights)
    negatives_beaten = np.cumsum(negatives_at) - negatives_at / 2
    return {
        "balanced_accuracy": (true_positive / positives + true_negative / negatives) / 2,
        "f1": 2 * true_positive / (positives + flagged),
        "precision": true_positive / flagged if flagged else 0.0,
        "recall": true_positive / positives,
        "roc_area": min(1.0, float(negatives_beaten[levels] @ positive_weights / (positives * negatives))),
    }
