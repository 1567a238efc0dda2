"""Turn margins into probabilities, and choose where to draw the line."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

# How firmly the slope stays at 1. It matters only when there are a handful of labels.
_SLOPE_PRIOR = 4.0
_MIN_SLOPE = 0.05


def calibrate(margins: np.ndarray, y: np.ndarray, max_slope: float | None = None) -> tuple[float, float]:
    """The slope and offset that make logistic(slope × margin + offset) a probability (Platt scaling)."""

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slope, offset = parameters
        odds = slope * margins + offset
        errors = expit(odds) - y
        value = log_loss(odds, y).sum() + _SLOPE_PRIOR * (slope - 1) ** 2 / 2
        return value, np.array([errors @ margins + _SLOPE_PRIOR * (slope - 1), errors.sum()])

    slope, offset = minimize(loss, [1.0, 0.0], jac=True, bounds=[(_MIN_SLOPE, max_slope), (None, None)]).x
    return float(slope), float(offset)


def log_loss(odds: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, odds) - y * odds


def best_log_odds(scores: np.ndarray, weights: np.ndarray) -> float:
    """The cut, in log odds, with the best sum of F1 and balanced accuracy. A score counts by its weight.

    It counts the hits that calibrated scores lead one to expect, which vary far less than the labels do.
    """
    counted = weights > 0
    levels, places = np.unique(-np.clip(scores[counted], 1e-6, 1 - 1e-6), return_inverse=True)
    ranked, posts = -levels, np.bincount(places, weights[counted])
    flagged, hits = np.cumsum(posts), np.cumsum(ranked * posts)
    positives, negatives = hits[-1], flagged[-1] - hits[-1]
    f1 = 2 * hits / (flagged + positives)
    balanced_accuracy = (hits / positives + 1 - (flagged - hits) / negatives) / 2
    last = np.argmax(f1 + balanced_accuracy)
    return float(logit(ranked[last : last + 2].mean()))
