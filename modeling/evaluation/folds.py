"""Cross-validation folds, given as each row's fold number."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import row_norms

FOLD_COUNT = 5


def stratified_folds(y: np.ndarray, count: int = FOLD_COUNT, seed: int = 0) -> np.ndarray:
    """Shuffled folds with the same share of each class."""
    folds = np.empty(len(y), dtype=int)
    for fold, (_, test) in enumerate(StratifiedKFold(count, shuffle=True, random_state=seed).split(y, y)):
        folds[test] = fold
    return folds


def dob_scv_folds(table: Any, y: np.ndarray, count: int = FOLD_COUNT, seed: int = 0) -> np.ndarray:
    """Distribution-optimally-balanced folds: a random row and its nearest neighbours go to different folds.

    That puts near copies of the test rows into training, so it flatters a model.
    """
    # The method scales by four standard deviations; the factor changes no row's neighbours.
    scaled = StandardScaler(with_mean=not sparse.issparse(table)).fit_transform(table).astype(np.float32)
    random = np.random.default_rng(seed)
    folds = np.empty(len(y), dtype=int)
    for label in np.unique(y):
        members = np.flatnonzero(y == label)
        for group in _neighbourhoods(scaled[members], count, random):
            folds[members[group]] = np.arange(len(group))
    return folds


def _neighbourhoods(points: Any, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Divide the points into groups: a random one, then the nearest that remain, nearest first."""
    norms = row_norms(points, squared=True)
    remaining = np.ones(points.shape[0], dtype=bool)
    for centre in random.permutation(points.shape[0]):
        if not remaining[centre]:
            continue
        point = points[[centre]].toarray()[0] if sparse.issparse(points) else points[centre]
        # The squared distance, less a term that is the same for all.
        distances = norms - 2 * (points @ point)
        distances[centre] = -np.inf
        candidates = np.flatnonzero(remaining)
        if len(candidates) > size:
            candidates = candidates[np.argpartition(distances[candidates], size)[:size]]
        remaining[candidates] = False
        yield candidates[np.argsort(distances[candidates], kind="stable")]


def splits(folds: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The training rows and the test rows of each fold."""
    for fold in np.unique(folds):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
