import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics

from modeling.evaluation.folds import dob_scv_folds, splits, stratified_folds
from modeling.evaluation.metrics import confusion, intervals, measure, share_interval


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
    interval = intervals(y, scores > 0.5, scores)["recall"]
    assert interval == pytest.approx((recall - margin, recall + margin), abs=0.01)


def test_a_weight_counts_as_so_many_copies():
    y, scores = noisy_scores(200)
    weights = np.arange(200) % 4
    copies = np.repeat(np.arange(200), weights)
    assert measure(y, scores > 0.5, scores, weights) == pytest.approx(
        measure(y[copies], scores[copies] > 0.5, scores[copies])
    )


def test_unequal_weights_widen_an_interval():
    y, scores = noisy_scores(400)
    plain, weighted = (
        np.ptp(intervals(y, scores > 0.5, scores, weights=weights)["f1"])
        for weights in (None, np.where(np.arange(400) % 10, 1, 50))
    )
    assert weighted > 1.5 * plain


def test_ten_posts_without_an_error_are_no_certainty():
    y = np.arange(10) % 2
    for low, high in intervals(y, y, y).values():
        assert 0.5 < low < 0.8
        assert high == 1
    assert share_interval(5, 5) == pytest.approx((0.621, 1), abs=0.001)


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
