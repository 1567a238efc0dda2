"""Train a model of either recipe, and cross-validate it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from modeling.errors import TooFewLabels
from modeling.evaluation.folds import FOLD_COUNT, stratified_folds
from modeling.features import PostFeatures
from modeling.features.cleaning import cleaning_counts, kept_rows
from modeling.recipes.compact import CompactRecipe
from modeling.recipes.model import Model
from modeling.recipes.paper import PaperRecipe
from modeling.recipes.report import median_voters, probe_results, quality
from modeling.recipes.settings import LABELS, MIN_LABELS_PER_CLASS, Settings

# Steps done, steps in all, and what comes next.
Progress = Callable[[int, int, str], None]

_VOTER_SAMPLE = 5000
# The matrices are small. Extra threads only wait for each other, for minutes on a busy machine.
_on_one_thread = threadpool_limits.wrap(limits=1, user_api="blas")


@dataclass(frozen=True, eq=False)
class Training:
    model: Model
    # For every input row, from a model that saw neither it nor a twin: the score, and 1 or 0.
    out_of_fold: np.ndarray
    out_of_fold_labels: np.ndarray
    report: dict[str, Any]


@_on_one_thread
def fit(
    features: Sequence[PostFeatures], y: ArrayLike, settings: Settings, *, texts: Sequence[str] | None = None
) -> Model:
    """The model that `train` gives, without cross-validation."""
    y = np.asarray(y, dtype=int)
    kept = _training_rows(features, y)
    return _recipe(features, y, settings, texts).fit(kept)


@_on_one_thread
def train(
    features: Sequence[PostFeatures],
    y: ArrayLike,
    settings: Settings,
    progress: Progress | None = None,
    *,
    texts: Sequence[str] | None = None,
) -> Training:
    """Fit a model to all labels, and measure the recipe on five folds. `y` is 1 for xenophobic.

    With the posts' `texts`, patterns quote phrases as the posts write them and not as lemmas.
    """
    announce = progress or (lambda *_: None)
    steps = FOLD_COUNT + 2
    y = np.asarray(y, dtype=int)
    kept = _training_rows(features, y)
    announce(0, steps, "Finding patterns")
    recipe = _recipe(features, y, settings, texts)
    model = recipe.fit(kept)

    folds = _folds_with_twins(features, y, kept, settings.seed)
    scores, labels = np.empty(len(y)), np.empty(len(y), dtype=int)
    for fold in range(FOLD_COUNT):
        announce(1 + fold, steps, f"Testing on unseen posts, part {fold + 1} of {FOLD_COUNT}")
        fold_model = recipe.fit(kept[folds[kept] != fold])
        held_out = np.flatnonzero(folds == fold)
        margins = fold_model.margins([features[row] for row in held_out.tolist()])
        scores[held_out], labels[held_out] = fold_model.scores(margins), margins > 0

    announce(steps - 1, steps, "Measuring")
    sample = np.random.default_rng(settings.seed).permutation(kept)[:_VOTER_SAMPLE]
    report = {
        **quality(y[kept], labels[kept], scores[kept], settings.seed),
        "probes": probe_results(model),
        "cleaning": cleaning_counts(y, kept),
        "patterns": len(model.patterns),
        "median_voters": median_voters(model, [features[row] for row in sample]),
        "threshold": model.threshold,
    }
    return Training(model, scores, labels, report)


def _recipe(
    features: Sequence[PostFeatures], y: np.ndarray, settings: Settings, texts: Sequence[str] | None
) -> CompactRecipe | PaperRecipe:
    if settings.recipe == "paper":
        return PaperRecipe(features, y, settings)
    return CompactRecipe(features, y, settings, texts)


def _training_rows(features: Sequence[PostFeatures], y: np.ndarray) -> np.ndarray:
    """The usable posts, with one of each set that is identical after cleaning."""
    if y.shape != (len(features),) or not np.isin(y, (0, 1)).all():
        raise ValueError("Training needs one label for each post: 1 for xenophobic, 0 for non-xenophobic.")
    usable = np.flatnonzero([not post.unusable for post in features])
    kept = usable[kept_rows([features[row].cleaned for row in usable.tolist()], y[usable])]
    counts = np.bincount(y[kept], minlength=2)
    if counts.min() < MIN_LABELS_PER_CLASS:
        left_out = len(y) - len(kept)
        note = (
            f" That leaves out {left_out:,} that repeat another or have no usable English."
            if left_out
            else ""
        )
        raise TooFewLabels(
            f"Training needs at least {MIN_LABELS_PER_CLASS} posts with each label, and has "
            f"{counts[1]:,} {LABELS[1]} and {counts[0]:,} {LABELS[0]}.{note}"
        )
    return kept


def _folds_with_twins(
    features: Sequence[PostFeatures], y: np.ndarray, kept: np.ndarray, seed: int
) -> np.ndarray:
    """Every row's fold. A post that training leaves out goes with its twin, if it has one."""
    folds = stratified_folds(y[kept], seed=seed)
    by_text = {features[row].cleaned: fold for row, fold in zip(kept, folds, strict=True)}
    return np.array([by_text.get(post.cleaned, 0) for post in features])
