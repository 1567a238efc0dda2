import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics

from modeling.evaluation.folds import dob_scv_folds, splits, stratified_folds
from modeling.evaluation.metrics import bootstrap_intervals, confusion, measure


def noisy_scores(count):
    random = np.random.default_rng(0)
    y = (random.random(count) < 0.3).astype(int)
    return y, (y + random.normal(size=count)).round(1)


@pytest.mark.parametrize("threshold", [0.5, 99])
def test_figures_agree_with_scikit_learn_even_with_tied_scores_or_nothing_flagged(threshold):
    y, scores = noisy_scores(300)
    predicted = scores > threshold
    assert list(confusion(y, predicted).values()) == metrics.confusion_matrix(y, predicted).ravel().tolist()
    assert measure(y, predicted, scores) == pytest.approx(
        {
            "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
            "f1": metrics.f1_score(y, predicted),
            "precision": metrics.precision_score(y, predicted, zero_division=0),
            "recall": metrics.recall_score(y, predicted),
            "roc_area": metrics.roc_auc_score(y, scores),
        }
    )


def test_the_interval_of_recall_is_as_wide_as_the_binomial_one():
    y, scores = noisy_scores(1000)
    recall = measure(y, scores > 0.5, scores)["recall"]
    margin = 1.96 * np.sqrt(recall * (1 - recall) / y.sum())
    interval = bootstrap_intervals(y, scores > 0.5, scores)["recall"]
    assert interval == pytest.approx((recall - margin, recall + margin), abs=0.01)


def test_measuring_one_class_is_refused():
    with pytest.raises(ValueError, match="both"):
        measure([0, 0], [0, 1], [0.1, 0.9])


def test_both_kinds_of_folds_share_each_class_evenly():
    y, scores = noisy_scores(103)
    for folds in (stratified_folds(y), dob_scv_folds(scores[:, None], y)):
        for label in (0, 1):
            assert np.ptp(np.bincount(folds[y == label], minlength=5)) <= 1
        for train, test in splits(folds):
            assert sorted([*train, *test]) == list(range(103))


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("spread", [0, 0.001])
def test_dob_scv_sends_neighbours_and_exact_copies_to_different_folds(container, spread):
    random = np.random.default_rng(0)
    clusters = random.permutation(np.repeat(np.arange(12), 5))
    points = random.normal(size=(12, 3))[clusters] + random.normal(scale=spread, size=(60, 3))
    folds = dob_scv_folds(container(points * [1, 1000, 0.001]), clusters % 2)
    for cluster in range(12):
        assert sorted(folds[clusters == cluster]) == [0, 1, 2, 3, 4]
