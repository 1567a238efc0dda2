"""The estimator and the draw, without a database. The benchmark repeats these scenarios on real posts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

from annotation.batches.drawing import Pool, demands_for, draw_guided
from annotation.batches.frame import SCORES, Frame, levels_of
from annotation.findings.estimates import Estimate, interval_of, proportion_among
from benchmarks.findings import scenarios
from benchmarks.findings.study import Corpus, Study


@pytest.fixture(scope="module")
def corpus():
    rng = np.random.default_rng(0)
    scores = rng.beta(0.2, 0.8, 4000)
    return Corpus.of(rng.random(4000) < scores, scores)


@pytest.mark.parametrize(
    "scenario",
    [
        scenarios.measuring_round,
        scenarios.useless_model,
        scenarios.lopsided_import,
        scenarios.half_finished,
        scenarios.everything_at_once,
        scenarios.difference_with_near_copies,
    ],
)
def test_the_estimate_is_unbiased_and_its_interval_holds(corpus, scenario):
    results = [result for seed in range(100) for result in scenario(corpus, np.random.default_rng(seed))]
    truth, value, low, high = np.array(results).T
    assert abs(np.mean(value - truth)) < 0.006
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9
    assert np.mean(high - low) < 6 * np.std(value - truth)


def test_with_no_model_it_is_the_samples_share(corpus):
    study = Study(corpus, np.random.default_rng(0))
    study.random_round(200)
    outcome = study.outcome()
    assert outcome.whole().share == pytest.approx(corpus.truth[study.labelled].mean(), abs=1e-6)
    assert outcome.survey.weights()[study.labelled] == pytest.approx(4000 / 200)


@pytest.mark.parametrize("found", [0, 3, 80])
def test_the_interval_of_a_plain_sample_is_jeffreyss(found):
    posts, labels = 1e6, 400
    share, weight = found / labels, posts / labels
    low, high = interval_of(share * posts, weight**2 * labels * share * (1 - share), weight, posts)
    expected = beta.ppf([0.025, 0.975], found + 0.5, labels - found + 0.5)
    assert (low / posts, high / posts) == pytest.approx(expected, abs=2e-4)


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 40)), min_size=1, max_size=30), st.data())
def test_a_draw_has_exactly_the_posts_asked_for(posts, data):
    scores, times = map(np.array, zip(*posts, strict=True))
    originals = np.repeat(np.cumsum(times) - times, times)
    everything, count = np.ones(len(originals), bool), data.draw(st.integers(1, len(posts)))
    drawn = draw_guided(
        Pool(originals, everything, everything),
        count,
        levels_of(np.repeat(scores, times)),
        np.zeros(len(originals), int),
        np.ones(1),
        np.random.default_rng(0),
    )
    assert len(set(drawn.posts)) == count
    assert set(drawn.posts) <= set(originals)
    assert all(0 < probability <= 1 for probability in drawn.probabilities)


def test_each_post_is_drawn_as_often_as_its_recorded_probability_says():
    everything, levels = np.ones(12, bool), levels_of(np.linspace(0.01, 0.6, 12))
    pool = Pool(np.array([0, 0, 0, 0, 0, 0, *range(6, 12)]), everything, everything)
    times, recorded = np.zeros((2, 12))
    for seed in range(2000):
        drawn = draw_guided(pool, 3, levels, np.arange(12) % 2, np.array([1, 3]), np.random.default_rng(seed))
        times[drawn.posts] += 1
        recorded[drawn.posts] = drawn.probabilities
    assert times / 2000 == pytest.approx(recorded, abs=0.03)


def test_the_posts_needed_for_a_margin_are_the_textbooks():
    everything = np.ones(10_000, bool)
    pool, nothing = Pool(np.arange(10_000), everything, everything), np.zeros(10_000, int)
    allowed = np.array([(10_000 * 0.03 / 1.96) ** 2])
    assert demands_for(pool, nothing, SCORES * (1 - SCORES), nothing, allowed, 20)[1] == 965


def test_a_frame_outlasts_posts_that_come_and_go():
    frame = Frame(np.array([1, 2, 0]), np.array([True, False, False]), np.array([127, 5, 9]), [0.1, 0.2])
    today = Frame.unpacked(frame.packed(np.array([10, 12, 15])), 10, frame.rates, np.array([10, 15, 16]))
    assert [today.strata.tolist(), today.in_pool.tolist(), today.levels.tolist()] == [
        [1, 0, 0],
        [True, False, False],
        [127, 9, 0],
    ]


def test_an_option_that_nobody_chose_may_be_as_common_among_the_asked_as_its_count_allows():
    marks, weights, sources = np.zeros(200), np.ones(200), np.arange(200)
    assert proportion_among(marks, weights, sources).interval == (0, 0)
    # Of 1,000 posts, up to 5% have it. They would join the 200.
    estimate = Estimate(1000, 0, 400, 0, 400, 0, share=0, interval=(0, 0.05))
    assert proportion_among(marks, weights, sources, estimate.unseen).interval == (0, 0.2)
