"""Train a model of either recipe, and cross-validate it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from modeling.evaluation.folds import FOLD_COUNT, stratified_folds
from modeling.features import PostFeatures
from modeling.features.cleaning import cleaning_counts
from modeling.recipes.additions import additions
from modeling.recipes.compact import CompactRecipe
from modeling.recipes.material import Material, OptionThemes, gather
from modeling.recipes.model import Model
from modeling.recipes.paper import PaperRecipe
from modeling.recipes.report import median_voters, probe_results, quality, quality_by_language, theme_quality
from modeling.recipes.settings import Settings
from modeling.recipes.teacher import Teacher, TeacherInputs

# Steps done, steps in all, and what comes next.
Progress = Callable[[int, int, str], None]

_VOTER_SAMPLE = 2000
# The matrices are small. Extra threads only wait for each other, for minutes on a busy machine.
_on_one_thread = threadpool_limits.wrap(limits=1, user_api="blas")


@dataclass(frozen=True, eq=False)
class Training:
    model: Model
    teacher: Teacher
    # For every input row, from a model that saw neither it nor a twin: the score, and 1 or 0.
    out_of_fold: np.ndarray
    out_of_fold_labels: np.ndarray
    measured: np.ndarray  # the input rows that the report counts: one of each set of usable twins
    report: dict[str, Any]


@_on_one_thread
def fit(
    features: Sequence[PostFeatures],
    y: ArrayLike,
    settings: Settings,
    *,
    texts: Sequence[str] | None = None,
    unlabelled: Sequence[PostFeatures] = (),
    weights: ArrayLike | None = None,
    option_themes: OptionThemes | None = None,
) -> Model:
    """The model that `train` gives, without cross-validation."""
    material = gather(features, y, texts, weights, option_themes, unlabelled)
    return _recipe(material, settings, TeacherInputs([*material.posts, *material.unlabelled])).fit(
        np.arange(len(material.y))
    )


@_on_one_thread
def train(
    features: Sequence[PostFeatures],
    y: ArrayLike,
    settings: Settings,
    progress: Progress | None = None,
    *,
    texts: Sequence[str] | None = None,
    unlabelled: Sequence[PostFeatures] = (),
    weights: ArrayLike | None = None,
    option_themes: OptionThemes | None = None,
) -> Training:
    """Fit a model to all labels, and measure the recipe on five folds. `y` is 1 for xenophobic.

    With the posts' `texts`, patterns quote phrases as the posts write them and not as lemmas. The teacher
    carries the labels to the `unlabelled` posts. `weights` say how many of the study's posts each labelled
    one stands for, so that the figures and the threshold are those of the study.
    """
    announce = progress or (lambda *_: None)
    steps = FOLD_COUNT + 2
    material = gather(features, y, texts, weights, option_themes, unlabelled)
    announce(0, steps, "Finding patterns")
    teaching = TeacherInputs([*material.posts, *material.unlabelled])
    recipe = _recipe(material, settings, teaching)
    everything = np.arange(len(material.y))
    if isinstance(recipe, CompactRecipe):
        model, themes = recipe.fit_with_themes(everything)
        theme_checks = recipe.lessons.checks(themes)
    else:
        model, theme_checks = recipe.fit(everything), {}

    folds = stratified_folds(material.y, seed=settings.seed)
    # A post that training leaves out goes with its twin, if it has one.
    by_text = {post.cleaned: fold for post, fold in zip(material.posts, folds, strict=True)}
    input_folds = np.array([by_text.get(post.cleaned, 0) for post in features])
    scores, labels = np.empty(len(features)), np.empty(len(features), dtype=int)
    found: Counter[str] = Counter()
    for fold in range(FOLD_COUNT):
        announce(1 + fold, steps, f"Testing on unseen posts, part {fold + 1} of {FOLD_COUNT}")
        fold_model = recipe.fit(everything[folds != fold])
        held_out = np.flatnonzero(input_folds == fold)
        margins = fold_model.margins([features[row] for row in held_out.tolist()])
        scores[held_out], labels[held_out] = fold_model.scores(margins), margins > 0
        found.update({pattern.address for pattern in fold_model.patterns})

    announce(steps - 1, steps, "Measuring")
    model = replace(model, patterns=[replace(one, folds=found[one.address]) for one in model.patterns])
    rows = material.rows
    report = {
        **quality(material.y, labels[rows], scores[rows], settings.seed, material.weights),
        "weighted": material.weights is not None,
        "languages": quality_by_language(material, labels[rows], scores[rows], settings.seed),
        "themes": [theme_quality(name, *check) for name, check in theme_checks.items()],
        "additions": additions(model, material, recipe),
        "probes": probe_results(model, material.languages),
        "cleaning": cleaning_counts(np.asarray(y), rows),
        "unlabelled": len(material.unlabelled),
        "patterns": len(model.patterns),
        "median_voters": median_voters(model, material.posts[:_VOTER_SAMPLE]),
        "threshold": model.threshold,
    }
    teacher = teaching.fit(everything, material.y)
    return Training(model, teacher, scores, labels, np.sort(rows), report)


def _recipe(material: Material, settings: Settings, teaching: TeacherInputs) -> CompactRecipe | PaperRecipe:
    settings = replace(settings, reader=material.reader)
    if settings.recipe == "paper":
        return PaperRecipe(material, settings)
    return CompactRecipe(material, settings, teaching)
