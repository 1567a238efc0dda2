"""How good a model is, as plain data for a page or a JSON file."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_curve

from modeling.evaluation.metrics import confusion, intervals, measure
from modeling.features import PostFeatures
from modeling.recipes.material import Material
from modeling.recipes.model import Model
from modeling.recipes.settings import LABELS, MIN_LABELS_PER_CLASS, XENOPHOBIC
from modeling.recipes.shipped import probes
from modeling.recipes.vocabulary import THEME_LEVELS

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


def quality_by_language(
    material: Material, labels: np.ndarray, scores: np.ndarray, seed: int
) -> list[dict[str, Any]]:
    """The commonest first. A language with too few posts of either label has no metrics."""
    languages = np.array([post.language for post in material.posts])
    weights = np.ones(len(languages)) if material.weights is None else material.weights
    rows = []
    for language, count in Counter(languages.tolist()).most_common():
        members = languages == language
        y, metrics = material.y[members], None
        if np.bincount(y[weights[members] > 0], minlength=2).min() >= MIN_LABELS_PER_CLASS:
            metrics = metrics_with_intervals(y, labels[members], scores[members], seed, weights[members])
        rows.append({"language": language, "posts": count, "xenophobic": int(y.sum()), "metrics": metrics})
    return rows


def theme_quality(name: str, shows: np.ndarray, scores: np.ndarray) -> dict[str, Any]:
    """How often a theme's sentence is true, on examples that it never saw, and again at each degree."""
    degrees = [
        {"shown": int(said.sum()), "right": int(shows[said].sum())}
        for said in (scores > level for level in THEME_LEVELS)
    ]
    examples, (shown, right) = int(shows.sum()), degrees[0].values()
    return {
        "name": name,
        "examples": examples,
        **degrees[0],
        "precision": right / shown if shown else None,
        "recall": right / examples if examples else None,
        "degrees": degrees,
    }


def probe_results(model: Model, languages: Sequence[str] = ()) -> dict[str, Any]:
    """The share of the probe sentences that the model calls xenophobic: harmless, hostile, and by kind."""
    sentences = probes(model.settings.reader, languages)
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
