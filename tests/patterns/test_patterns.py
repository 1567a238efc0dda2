"""Items, simplifying, matching and filtering, each against a definition that is too plain to be wrong."""

import itertools
import json
import operator

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from modeling.patterns import Item, Matcher, Pattern, filter_patterns, simplify, tree_paths
from modeling.patterns.filters import most_general

TESTS = {"<=": operator.le, ">": operator.gt, "==": operator.eq, "!=": operator.ne}
NUMBERS = [-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, np.nan]
ROWS = [
    {"a": a, "b": b, "colour": colour}
    for a, b, colour in itertools.product(NUMBERS, NUMBERS, ["red", "green", "blue", "unseen", None])
]

items = st.one_of(
    st.builds(Item, st.sampled_from("ab"), st.sampled_from(["<=", ">"]), st.sampled_from([0.0, 1.0, 2.0])),
    st.builds(
        Item, st.just("colour"), st.sampled_from(["==", "!="]), st.sampled_from(["red", "green", "blue"])
    ),
)
conjunctions = st.lists(items, max_size=5).map(tuple)
seeded = settings(derandomize=True, deadline=None, database=None)


def matching_rows(conjunction):
    def holds(item, value):
        return not pd.isna(value) and TESTS[item.operator](value, item.value)

    return {n for n, row in enumerate(ROWS) if all(holds(item, row[item.feature]) for item in conjunction)}


@seeded
@given(st.lists(items, max_size=8))
def test_simplifying_never_changes_what_a_pattern_matches(conjunction):
    assert matching_rows(simplify(conjunction)) == matching_rows(conjunction)


@seeded
@given(st.lists(items, max_size=8))
def test_simplifying_leaves_no_redundant_item(conjunction):
    for one, other in itertools.permutations(simplify(conjunction), 2):
        assert not matching_rows([one]) <= matching_rows([other])


@seeded
@given(st.lists(conjunctions, max_size=6))
def test_the_matcher_agrees_with_testing_each_row(many):
    matches = Matcher(many).match(pd.DataFrame(ROWS)).toarray()
    assert [set(np.flatnonzero(column)) for column in matches.T] == [matching_rows(one) for one in many]


@seeded
@given(st.lists(conjunctions.filter(matching_rows), max_size=8))
def test_a_pattern_stays_exactly_when_no_other_is_more_general(many):
    covered = [matching_rows(one) for one in many]
    expected = [
        index
        for index, rows in enumerate(covered)
        if rows not in covered[:index] and not any(rows < others for others in covered)
    ]
    assert most_general(many) == expected


@pytest.mark.parametrize("container", [np.asarray, sparse.csc_matrix, sparse.coo_array, pd.DataFrame])
@pytest.mark.parametrize("row_count", [0, 1, 64, 2100])
def test_any_kind_and_length_of_table_matches_alike(container, row_count):
    table = np.random.default_rng(0).choice([0, 0, 1, 2, np.nan], (row_count, 3))
    matcher = Matcher([[Item("c", ">", 0.5), Item("a", "<=", 1)], [Item("c", "<=", 0)]])
    expected = np.column_stack([(table[:, 2] > 0.5) & (table[:, 0] <= 1), table[:, 2] <= 0])
    assert np.array_equal(matcher.match(container(table), ["a", "b", "c"]).toarray(), expected)


def test_a_column_that_the_table_lacks_is_named():
    with pytest.raises(ValueError, match="lacks: anger"):
        Matcher([[Item("anger", ">", 0)]]).match(pd.DataFrame({"joy": [1]}))


def test_filters_work_within_each_class():
    general, specific = (Item("x", "<=", 5),), (Item("x", "<=", 3), Item("y", ">", 1))
    patterns = [
        Pattern(specific, {"no": 0.2, "yes": 0}),
        Pattern(general, {"no": 0.3, "yes": 0}),
        Pattern(specific, {"no": 0, "yes": 0.1}),
        Pattern((Item("z", ">", 0),), {"no": 0.6, "yes": 0}),
    ]
    assert filter_patterns(patterns) == [1, 2, 3]
    assert filter_patterns(patterns, max_patterns=1) == [2, 3]
    assert filter_patterns(patterns, general_only=False, min_support=0.2) == [0, 1, 3]


def test_patterns_print_readably():
    pattern = Pattern((Item("anger", "<=", 0.18999999761), Item("kw", "!=", "yes")), {"N": 0.5, "X": 0.125})
    assert str(pattern) == "anger ≤ 0.19 and kw ≠ yes"
    assert repr(pattern) == "<anger ≤ 0.19 and kw ≠ yes → N (support N: 0.5, X: 0.125)>"


def test_paths_read_back_from_json_match_the_rows_that_pass_through_their_nodes():
    random = np.random.default_rng(0)
    table = random.normal(size=(200, 3)).astype(np.float32)
    tree = DecisionTreeClassifier(random_state=0).fit(table, random.integers(2, size=200))
    paths = tree_paths(tree, ["x0", "x1", "x2"], every_node=True)
    stored = json.loads(json.dumps(list(paths.values())))

    matches = Matcher([[Item(*values) for values in path] for path in stored]).match(table)

    assert len(paths) == tree.tree_.node_count - 1
    assert len(tree_paths(tree, ["x0", "x1", "x2"])) == tree.get_n_leaves()
    assert np.array_equal(matches.toarray(), tree.decision_path(table).toarray()[:, list(paths)])
