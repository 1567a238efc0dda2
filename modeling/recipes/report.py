"""How good a model is, as plain data for a page or a JSON file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_curve

from modeling.evaluation.metrics import confusion, intervals, measure
from modeling.features import PostFeatures
from modeling.recipes.model import Model
from modeling.recipes.settings import LABELS, XENOPHOBIC
from modeling.recipes.shipped import probes

_CURVE_POINTS = 100
_CALIBRATION_BINS = 10


def quality(
    y: ArrayLike, labels: ArrayLike, scores: ArrayLike, seed: int = 0, weights: ArrayLike | None = None
) -> dict[str, Any]:
    """`weights` say how many posts each row stands for. They apply to all but the counts."""
    y, scores = np.asarray(y), np.asarray(scores)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, dtype=float)
    counted = weights > 0
    return {
        "metrics": metrics_with_intervals(y, labels, scores, seed, weights),
        "confusion": confusion(y, labels),
        "precision_recall": _precision_recall(y[counted], scores[counted], weights[counted]),
        **calibration(y[counted], scores[counted], weights[counted]),
    }


def metrics_with_intervals(
    y: ArrayLike, labels: ArrayLike, scores: ArrayLike, seed: int, weights: ArrayLike | None
) -> dict[str, dict[str, float]]:
    bounds = intervals(y, labels, scores, seed, weights)
    return {
        name: {"value": value, "low": bounds[name][0], "high": bounds[name][1]}
        for name, value in measure(y, labels, scores, weights).items()
    }


def calibration(y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    """The share of xenophobic posts in each tenth of the score's range, and its mean gap from the score."""
    bins = np.minimum((scores * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    points, error = [], 0.0
    for inside in bins == np.unique(bins)[:, None]:
        score, share = (float(np.average(values[inside], weights=weights[inside])) for values in (scores, y))
        points.append({"score": score, "share": share, "posts": int(inside.sum())})
        error += abs(score - share) * float(weights[inside].sum() / weights.sum())
    return {"calibration": points, "calibration_error": error}


def probe_results(model: Model) -> dict[str, Any]:
    """The share of the probe sentences that the model calls xenophobic: harmless, hostile, and by kind."""
    sentences = probes()
    flagged = np.array([prediction.label == XENOPHOBIC for prediction in model.predict(sentences.features)])
    kinds = []
    for label, kind in sorted(set(zip(sentences.y.tolist(), sentences.kinds, strict=True))):
        members = (sentences.y == label) & (np.array(sentences.kinds) == kind)
        counts = {"sentences": int(members.sum()), "flagged": int(flagged[members].sum())}
        kinds.append({"kind": kind, "label": LABELS[label], **counts})
    return {
        "harmless_flagged": float(flagged[sentences.y == 0].mean()),
        "hostile_caught": float(flagged[sentences.y == 1].mean()),
        "kinds": kinds,
    }


def median_voters(model: Model, posts: Sequence[PostFeatures]) -> float:
    return float(np.median([len(prediction.patterns) for prediction in model.predict(posts)]))


def _precision_recall(y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> list[dict[str, float]]:
    precisions, recalls, cuts = precision_recall_curve(y, scores, sample_weight=weights)
    # Recall falls along the curve. Of the points that reach a recall, the last is the most precise.
    reached = np.searchsorted(-recalls[:-1], -np.linspace(0, 1, _CURVE_POINTS + 1), side="right") - 1
    return [
        {"recall": float(recalls[point]), "precision": float(precisions[point]), "score": float(cuts[point])}
        for point in np.unique(reached)[::-1]
    ]
