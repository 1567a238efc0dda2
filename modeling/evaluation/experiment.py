"""The paper's experiment, one self-contained function for each job."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from modeling.evaluation.cells import (
    CLASSIFIERS,
    FOLD_KINDS,
    FORMAT_VERSION,
    REPRESENTATIONS,
    check_label_counts,
)
from modeling.evaluation.classifiers import make_classifier
from modeling.evaluation.folds import dob_scv_folds, splits, stratified_folds
from modeling.evaluation.metrics import confusion, measure
from modeling.evaluation.representations import learn_representation
from modeling.evaluation.summary import fewest_trees
from modeling.features import PostFeatures
from modeling.features.cleaning import kept_rows
from modeling.patterns import PBC4cip

MOST_TREES = 150


class Fold(NamedTuple):
    train: Any
    train_y: np.ndarray
    test: Any
    test_y: np.ndarray


def run_cell(
    features: Sequence[PostFeatures],
    y: ArrayLike,
    representation: str,
    classifier: str,
    folds: str = "stratified",
    seed: int = 0,
) -> dict[str, Any]:
    """Cross-validate one representation with one classifier. The result is ready for JSON."""
    _check_name("classifier", classifier, CLASSIFIERS)
    results = []
    for fold in _folds(features, y, representation, folds, seed):
        model = make_classifier(classifier, seed, sparse_input=sparse.issparse(fold.train))
        shares = model.fit(fold.train, fold.train_y).predict_proba(fold.test)
        predicted = shares.argmax(axis=1)
        results.append(measure(fold.test_y, predicted, shares[:, 1]) | confusion(fold.test_y, predicted))
    return {
        "format": FORMAT_VERSION,
        "representation": representation,
        "classifier": classifier,
        "fold_kind": folds,
        "seed": seed,
        "folds": results,
    }


def search_trees(
    features: Sequence[PostFeatures], y: ArrayLike, folds: str = "stratified", seed: int = 0
) -> dict[str, Any]:
    """Find the fewest trees with which INTER + PBC4cip is within 1% of its balanced accuracy with 150.

    In the result, `balanced_accuracy[n - 1]` is the mean over the folds with n trees.
    """
    by_fold = [_accuracy_by_trees(fold, seed) for fold in _folds(features, y, "inter", folds, seed)]
    accuracy = np.mean(by_fold, axis=0).tolist()
    return {
        "format": FORMAT_VERSION,
        "fold_kind": folds,
        "seed": seed,
        "fewest_trees": fewest_trees(accuracy),
        "most_trees": MOST_TREES,
        "balanced_accuracy": accuracy,
    }


def _accuracy_by_trees(fold: Fold, seed: int) -> list[float]:
    """One fit serves every size, because a smaller forest is the start of a larger one with the same seed."""
    model = PBC4cip(MOST_TREES, seed).fit(fold.train, fold.train_y)
    if not len(model.votes_):
        raise ValueError("The posts all have the same features, so no tree can tell them apart.")
    # INTER has no gaps, so a row matches one pattern of each tree, in the trees' order.
    votes = model.votes_[model.match(fold.test).indices].reshape(len(fold.test_y), MOST_TREES, 2)
    predictions = votes.cumsum(axis=1).argmax(axis=2).T
    return [measure(fold.test_y, predicted, predicted)["balanced_accuracy"] for predicted in predictions]


def _folds(
    features: Sequence[PostFeatures], y: ArrayLike, representation: str, kind: str, seed: int
) -> Iterator[Fold]:
    _check_name("representation", representation, REPRESENTATIONS)
    _check_name("kind of folds", kind, FOLD_KINDS)
    labels = np.asarray(y)
    if len(labels) != len(features) or not np.isin(labels, [0, 1]).all():
        raise ValueError("Each post needs one label: 1 for xenophobic or 0 for non-xenophobic.")
    usable = np.flatnonzero([not post.unusable for post in features])
    kept = usable[kept_rows([features[row].cleaned for row in usable.tolist()], labels[usable])]
    posts, labels = [features[index] for index in kept], labels[kept].astype(int)
    check_label_counts(int(labels.sum()), int((labels == 0).sum()))

    if kind == "dob-scv":
        # This table sees every post but no label, and decides only who is whose neighbour.
        table = learn_representation(representation, posts, None, seed)(posts)
        numbers = dob_scv_folds(table, labels, seed=seed)
    else:
        numbers = stratified_folds(labels, seed=seed)
    for train, test in splits(numbers):
        tabulate = learn_representation(representation, [posts[row] for row in train], labels[train], seed)
        table = tabulate(posts)
        yield Fold(table[train], labels[train], table[test], labels[test])


def _check_name(what: str, name: str, known: dict[str, str]) -> None:
    if name not in known:
        raise ValueError(f"Unknown {what} {name!r}. Choose from {', '.join(known)}.")
