import operator

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from modeling.patterns import Item, Matcher, PBC4cip, count_support, vote_weights

TESTS = {"<=": operator.le, ">": operator.gt, "==": operator.eq, "!=": operator.ne}


def naive_matches(patterns, frame):
    def holds(item, value):
        return not pd.isna(value) and TESTS[item.operator](value, item.value)

    return np.array(
        [
            [all(holds(item, row[item.feature]) for item in pattern.items) for pattern in patterns]
            for row in frame.to_dict("records")
        ]
    )


def naive_shares(patterns, frame, y):
    priors = np.unique(y, return_counts=True)[1] / len(y)
    support = np.array([list(pattern.support.values()) for pattern in patterns])
    weights = (1 - priors) / (len(priors) - 1) / support.sum(axis=0)
    scores = np.array(
        [
            weights * support[row].sum(axis=0) if row.any() else priors
            for row in naive_matches(patterns, frame)
        ]
    )
    return scores / scores.sum(axis=1, keepdims=True)


def mixed_table(row_count, seed, towns=("Leeds", "York", "Hull")):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": random.normal(size=row_count),
            "count": pd.array(random.integers(5, size=row_count), dtype="Int64"),
            "town": random.choice(towns, row_count),
            "grade": pd.Categorical(random.integers(3, size=row_count)),
            "member": pd.array(random.random(row_count) < 0.5, dtype="boolean"),
            "mixed": pd.Series([1, "one", 2.5], dtype=object).take(random.integers(3, size=row_count)).array,
            "empty": None,
        }
    )
    signal = frame["size"] + (frame["town"] == "York") + random.normal(scale=0.5, size=row_count)
    y = np.array(["low", "middle", "high"])[np.digitize(signal, [0, 1.3])]
    return frame.mask(random.random(frame.shape) < 0.1), y


@parametrize_with_checks([PBC4cip(), PBC4cip(n_trees=3, general_only=True)])
def test_scikit_learns_own_checks_pass(estimator, check):
    check(estimator)


def test_renamed_or_reordered_columns_are_refused():
    check_dataframe_column_names_consistency("PBC4cip", PBC4cip())


def test_the_vote_reproduces_the_worked_example():
    table = pd.DataFrame(
        {
            "hate": [0.1, 0.1, 0.2, 0.2, 0.3, 0.4, 0.7, 0.3, 0.8, 0.9],
            "angry": [0.1, 0.6, 0.2, 0.7, 0.3, 0.8, 0.2, 0.4, 0.7, 0.9],
            "kw": ["no", "no", "no", "yes", "no", "no", "no", "yes", "yes", "no"],
        }
    )
    queries = pd.DataFrame(
        [(0.1, 0.1, "no"), (0.9, 0.9, "yes"), (0.7, 0.2, "no"), (0.2, 0.5, "yes"), (0.4, 0.9, "no")],
        columns=table.columns,
    )
    matcher = Matcher(
        [
            [Item("hate", "<=", 0.25)],
            [Item("kw", "==", "no"), Item("angry", "<=", 0.85)],
            [Item("hate", ">", 0.25), Item("kw", "==", "yes")],
            [Item("hate", ">", 0.6)],
        ]
    )
    support = count_support(matcher.match(table), np.array(list("NNNNNNNXXX")))
    scores = matcher.match(queries) @ vote_weights(support, np.array([0.7, 0.3]))

    np.testing.assert_allclose(support, [(4 / 7, 0), (6 / 7, 0), (0, 2 / 3), (1 / 7, 2 / 3)])
    np.testing.assert_allclose(
        scores, [(3 / 11, 0), (3 / 110, 7 / 10), (21 / 110, 7 / 20), (6 / 55, 0), (0, 0)]
    )


def test_breast_cancer_accuracy_is_that_of_the_authors_package():
    table, y = load_breast_cancer(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(PBC4cip(random_state=0), table, y, cv=folds, scoring="balanced_accuracy")
    assert scores.mean() == pytest.approx(0.950, abs=0.015)


@pytest.mark.parametrize(
    "settings", [{}, {"general_only": True}, {"max_patterns": 5}, {"min_support": 0.05}, {"max_depth": 2}]
)
def test_the_patterns_alone_reproduce_supports_and_predictions(settings):
    table, y = mixed_table(120, seed=0)
    queries, _ = mixed_table(120, seed=1, towns=("Leeds", "York", "Never seen"))
    model = PBC4cip(5, random_state=0, **settings).fit(table, y)

    matches = naive_matches(model.patterns_, table)
    for label in model.classes_:
        assert [pattern.support[label] for pattern in model.patterns_] == pytest.approx(
            matches[y == label].mean(axis=0)
        )
    np.testing.assert_allclose(model.predict_proba(queries), naive_shares(model.patterns_, queries, y))
    stored = Matcher([pattern.items for pattern in model.patterns_])
    assert np.array_equal(stored.match(queries).toarray(), model.match(queries).toarray())


@pytest.mark.parametrize("scale", [1e-3, 1, 1e12])
def test_values_within_rounding_of_a_threshold_match_as_the_pattern_says(scale):
    random = np.random.default_rng(0)
    table, y = pd.DataFrame({"x": random.normal(size=60) * scale}), random.integers(2, size=60)
    model = PBC4cip(1, random_state=0).fit(table, y)
    cuts = np.unique([item.value for pattern in model.patterns_ for item in pattern.items])
    near = [cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf), cuts * (1 + 4e-8), [1e300, -1e300]]
    queries = pd.DataFrame({"x": np.concatenate(near)})
    assert np.array_equal(model.match(queries).toarray(), naive_matches(model.patterns_, queries))


def test_sparse_input_with_gaps_predicts_as_its_patterns_do():
    random = np.random.default_rng(0)
    table = random.choice([0, 0, 0, 0.1, -0.7, 2, np.nan], (100, 6))
    y = random.integers(2, size=100)
    given = sparse.csr_array(table)
    model = PBC4cip(3, random_state=0).fit(given, y)
    expected = naive_shares(model.patterns_, pd.DataFrame(table).add_prefix("x"), y)
    np.testing.assert_allclose(model.predict_proba(given), expected)
    np.testing.assert_array_equal(given.toarray(), table)


def test_each_filter_leaves_fewer_patterns():
    table, y = load_iris(return_X_y=True)
    everything = PBC4cip(random_state=0).fit(table, y).patterns_
    general = PBC4cip(random_state=0, general_only=True).fit(table, y).patterns_
    best = PBC4cip(random_state=0, general_only=True, max_patterns=1).fit(table, y).patterns_
    assert len(everything) > len(general) > len(best)
    assert sorted(pattern.label for pattern in best) == [0, 1, 2]


def test_a_row_that_matches_nothing_gets_the_priors():
    model = PBC4cip().fit([[0], [0], [0], [1]], ["N", "N", "N", "X"])
    assert model.predict_proba([[np.nan]]).tolist() == [[0.75, 0.25]]


def test_a_table_without_information_gives_the_majority_class():
    model = PBC4cip(general_only=True).fit(np.zeros((4, 2)), ["N", "N", "N", "X"])
    assert model.patterns_ == []
    assert model.predict([[0, 0], [np.nan, 0]]).tolist() == ["N", "N"]


def test_a_column_of_dates_is_refused_by_name():
    with pytest.raises(ValueError, match="'posted' holds dates"):
        PBC4cip().fit(pd.DataFrame({"posted": pd.date_range("2021-01-01", periods=2)}), [0, 1])


def test_a_column_of_identifiers_is_refused_by_name():
    table = pd.DataFrame({"id": [f"post {number}" for number in range(1002)]})
    with pytest.raises(ValueError, match="'id' is not numeric and has 1,002 different values"):
        PBC4cip().fit(table, [0, 1] * 501)


@pytest.mark.parametrize(
    "settings", [{"n_trees": 0}, {"min_support": 2}, {"max_patterns": 0}, {"max_depth": 0}]
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        PBC4cip(**settings).fit([[0], [1]], [0, 1])
