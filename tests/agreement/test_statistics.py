import random
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotation.agreement.statistics import (
    alpha_interval,
    coefficients,
    cohen_kappa,
    count_units,
    rate_interval,
)

# Gwet (2014). A dot is a missing rating.
A, B, C, D = "123321412...", "1233224125..", ".33323422513", "12332441251."
PUBLISHED = count_units("".join(column).replace(".", "") for column in zip(A, B, C, D, strict=True))

ratings = st.lists(st.lists(st.sampled_from("abc"), max_size=5), max_size=12)


def test_the_published_table_is_reproduced():
    found = coefficients(PUBLISHED)
    assert found.observed == pytest.approx(0.81818, abs=5e-6)
    assert found.alpha == pytest.approx(0.743421, abs=5e-7)
    assert found.fleiss == pytest.approx(0.76117, abs=5e-6)
    assert found.ac1 == pytest.approx(0.77544, abs=5e-6)
    assert cohen_kappa(Counter(zip(A[:9], B[:9], strict=True))) == pytest.approx(0.844828, abs=5e-7)


@given(ratings)
def test_alpha_equals_its_definition_over_all_pairs(units):
    shared = [unit for unit in units if len(unit) > 1]
    values = [value for unit in shared for value in unit]
    alpha = coefficients(count_units(units)).alpha
    if len(set(values)) < 2:
        assert alpha is None
        return
    within = sum((a != b) / (len(unit) - 1) for unit in shared for a, b in permutations(unit, 2))
    overall = sum(a != b for a, b in permutations(values, 2)) / (len(values) - 1)
    assert alpha == pytest.approx(1 - within / overall)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1, max_size=20))
def test_cohens_kappa_equals_that_of_scikit_learn(pairs):
    assume(len({value for pair in pairs for value in pair}) > 1)
    assert cohen_kappa(Counter(pairs)) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_one_category_leaves_only_raw_agreement():
    units = count_units(["aa", "aaa", "b"])
    found = coefficients(units)
    assert (found.alpha, found.fleiss, found.ac1, found.observed) == (None, None, None, 1)
    assert cohen_kappa({("a", "a"): 2}) is None
    assert alpha_interval(units) is None


def test_the_interval_is_repeatable_and_narrows_with_more_units():
    few = {("a", "a"): 70, ("a", "b"): 10, ("b", "b"): 20}
    many = {unit: count * 100 for unit, count in few.items()}
    assert alpha_interval(few) == alpha_interval(dict(reversed(few.items())))
    (low, high), (narrow_low, narrow_high) = alpha_interval(few), alpha_interval(many)
    assert low < narrow_low < coefficients(many).alpha < narrow_high < high


def test_the_interval_covers_the_true_alpha_about_as_often_as_it_claims():
    population = {("a", "a"): 700_000, ("a", "b"): 150_000, ("b", "b"): 150_000}
    true_alpha = coefficients(population).alpha
    sample = random.Random(0).choices
    intervals = [
        alpha_interval(Counter(sample(list(population), list(population.values()), k=200)))
        for _ in range(200)
    ]
    assert 180 <= sum(low <= true_alpha <= high for low, high in intervals) <= 198


def test_krippendorffs_own_example_is_reproduced_on_a_scale():
    rows = "123321412...", "1233224125.3", ".3332342251.", "12332441251."
    units = count_units("".join(column).replace(".", "") for column in zip(*rows, strict=True))
    assert coefficients(units).alpha == pytest.approx(0.7434, abs=5e-5)
    assert coefficients(units, "12345").alpha == pytest.approx(0.8154, abs=5e-5)
    low, high = alpha_interval(units, "12345")
    assert low < 0.8154 < high


def test_agreeing_on_a_single_rare_post_proves_little():
    low, high = alpha_interval({("a", "a"): 40, ("b", "b"): 1})
    assert (low < 0.5, high) == (True, 1)


def test_one_raters_rate_has_wilsons_interval():
    assert rate_interval({(1, 1): 20, (0, 1): 80}) == pytest.approx((0.2, 0.1334, 0.2888), abs=5e-5)
    assert rate_interval({(0, 1): 100}) == pytest.approx((0, 0, 0.0370), abs=5e-5)


def test_raters_who_always_agree_count_as_one():
    assert rate_interval({(3, 3): 20, (0, 3): 80}) == pytest.approx(rate_interval({(1, 1): 20, (0, 1): 80}))
