import numpy as np
import pytest
from scipy import sparse
from scipy.stats import entropy
from sklearn.datasets import load_iris

from modeling.evaluation.c45 import C45, pessimistic_errors
from modeling.evaluation.c45_splits import Entries, best_split


def naive_split(table, weights):
    totals = weights.sum(axis=1)
    total = totals.sum()
    least = np.clip(0.1 * total / len(totals), 2, 25)
    candidates = []
    for feature, column in enumerate(table.T):
        values = np.unique(column)
        cuts = []
        for threshold in (values[1:] + values[:-1]) / 2:
            sides = [weights[:, side].sum(axis=1) for side in (column > threshold, column <= threshold)]
            sizes = [side.sum() for side in sides]
            if min(sizes) >= least:
                left = sum(side.sum() / total * entropy(side, base=2) for side in sides)
                cuts.append((entropy(totals, base=2) - left, threshold, entropy(sizes, base=2)))
        if cuts:
            gain, threshold, split_information = max(cuts)
            gain -= np.log2(len(cuts)) / total
            if gain > 0:
                candidates.append((gain, gain / split_information, feature, threshold))
    average = np.mean([candidate[0] for candidate in candidates])
    return max(candidate[1:] for candidate in candidates if candidate[0] >= average - 1e-9)[1:]


@pytest.mark.parametrize("seed", range(15))
def test_the_split_has_the_best_gain_ratio_among_those_of_average_gain(seed):
    random = np.random.default_rng(seed)
    table = random.integers(6, size=(120, 8)) * (random.random((120, 8)) < np.linspace(0.1, 1, 8))
    y = np.digitize(table @ np.linspace(2, 0.5, 8) + random.normal(size=120), [8, 13])
    weights = np.eye(3)[:, y] * random.uniform(0.5, 1.5, 120)
    found = best_split(Entries.of(sparse.csc_array(table.astype(float))), weights, weights.sum(axis=1))
    assert found == naive_split(table, weights)


def test_a_leaf_without_errors_is_still_expected_to_make_some():
    # With no errors in n rows, the limit at 25% is the rate p for which (1 - p) ** n is 0.25.
    sizes = np.array([6, 9, 1])
    estimates = pessimistic_errors(np.column_stack([sizes, np.zeros(3)]))
    assert estimates == pytest.approx(sizes * (1 - 0.25 ** (1 / sizes)))


def test_a_split_that_barely_helps_is_pruned_and_a_clear_one_stays():
    table = np.repeat([0.0, 1.0], 10)[:, None]
    assert C45().fit(table, [0] * 7 + [1] * 3 + [0] * 4 + [1] * 6).nodes_[0].split is not None
    assert C45().fit(table, [0] * 9 + [1] * 1 + [0] * 6 + [1] * 4).nodes_[0].split is None


def test_iris_gives_a_small_tree_that_first_sets_setosa_apart():
    table, y = load_iris(return_X_y=True)
    model = C45().fit(table, y)
    assert (model.predict(table) != y).sum() == 3
    assert model.nodes_[model.nodes_[0].below].totals.tolist() == [50, 0, 0]


def test_sparse_dense_and_shifted_tables_give_the_same_predictions():
    random = np.random.default_rng(0)
    table = random.choice([0, 0, 0, 1, 2], (200, 10)).astype(float)
    y = table[:, 0] + table[:, 1] + random.normal(size=200) > 1.5
    expected = C45().fit(table, y).predict_proba(table)
    for other in (sparse.csr_matrix(table), table - 1, sparse.csr_array(table - 1)):
        np.testing.assert_allclose(C45().fit(other, y).predict_proba(other), expected)


def test_sample_weights_count_by_their_proportions():
    table, y = np.repeat([0.0, 1.0], 20)[:, None], np.array([0] * 32 + [1] * 8)
    weights = np.where(y == 1, 5.0, 1.0)
    assert C45().fit(table, y).predict([[0], [1]]).tolist() == [0, 0]
    assert C45().fit(table, y, weights / 1000).predict([[0], [1]]).tolist() == [0, 1]
