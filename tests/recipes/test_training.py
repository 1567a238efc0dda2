import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from modeling.errors import TooFewLabels
from modeling.recipes import Settings, Teacher, fit
from modeling.recipes.calibration import calibrate
from modeling.recipes.material import gather
from modeling.recipes.shipped import counterexamples, probes


@pytest.fixture(scope="module")
def noisy_study(small_study):
    """One post repeated many times with a label that only memory could predict, and one without text."""
    repeated = [f"@user{number} We walked to the quiet crossword club" for number in range(20)]
    return small_study.plus(repeated, 1).plus(["https://t.co/abc"], 0)


@pytest.fixture(scope="module")
def steps():
    return []


@pytest.fixture(scope="module")
def training(noisy_study, steps):
    return noisy_study.train(lambda done, total, message: steps.append((done, total)))


def test_every_row_gets_a_score_from_a_model_that_saw_no_twin_of_it(training, noisy_study):
    assert training.out_of_fold.shape == noisy_study.y.shape
    assert ((training.out_of_fold > 0) & (training.out_of_fold < 1)).all()
    assert not training.out_of_fold_labels[180:200].any()
    assert (training.out_of_fold_labels[:180] == noisy_study.y[:180]).mean() > 0.95


def test_the_report_counts_neither_twins_nor_counterexamples(training):
    report = json.loads(json.dumps(training.report, allow_nan=False))
    assert report["cleaning"]["before"]["total"] == 201
    assert report["cleaning"]["after"]["total"] == 181
    assert sum(report["confusion"].values()) == 181
    assert sum(point["posts"] for point in report["calibration"]) == 181
    assert report["precision_recall"][-1]["recall"] == 1
    assert sum(kind["sentences"] for kind in report["probes"]["kinds"]) == len(probes().texts)
    assert all(one["low"] <= one["value"] <= one["high"] for one in report["metrics"].values())


def test_the_report_gives_each_language_and_theme_and_each_pattern_its_folds(training, noisy_study):
    report, rows = training.report, training.measured
    assert report["languages"] == [
        {"language": "en", "posts": 181, "xenophobic": 61, "metrics": report["metrics"]}
    ]
    assert (
        f1_score(noisy_study.y[rows], training.out_of_fold_labels[rows]) == report["metrics"]["f1"]["value"]
    )
    broad = [theme for theme in report["themes"] if theme["name"] in ("threat", "exclusion", "advocacy")]
    assert min(theme["precision"] for theme in broad) > 0.5
    assert training.model.patterns[0].folds >= 4


def test_weights_make_the_figures_those_of_the_study(noisy_study):
    weights = np.ones(201)
    weights[180:200] = 3
    report = noisy_study.train(given={"weights": weights}).report
    # The missed post and its twins stand for as many posts as the sixty that are found.
    assert report["weighted"]
    assert report["metrics"]["recall"]["value"] == pytest.approx(0.5, abs=0.03)


def test_the_teacher_carries_labels_to_unlabelled_posts_and_they_count_in_no_figure(small_study):
    few = small_study.take([*range(0, 60, 6), *range(60, 180, 3)])
    training = few.train(given={"unlabelled": small_study.features})

    def phrases(model):
        return [pattern for pattern in model.patterns if "says" in pattern.sentence]

    assert len(phrases(training.model)) > len(phrases(few.fit()))
    assert (sum(training.report["confusion"].values()), training.report["unlabelled"]) == (50, 130)
    assert max(pattern.posts["xenophobic"] for pattern in training.model.patterns) <= 10
    teacher = Teacher.from_json(training.teacher.to_json())
    assert np.array_equal(teacher.margins(small_study.features) > 0, small_study.y)


def test_the_teacher_reads_a_limited_number_of_posts(small_study, monkeypatch):
    monkeypatch.setattr("modeling.recipes.material.MAX_UNLABELLED", 7)
    few = small_study.take(list(range(0, 180, 6)))
    assert len(gather(few.features, few.y, unlabelled=small_study.features).unlabelled) == 7


def test_progress_rises_step_by_step(training, steps):
    assert steps == [(done, 7) for done in range(7)]


def test_the_same_seed_gives_the_same_model_with_or_without_cross_validation(training, noisy_study):
    patterns = [replace(pattern, folds=None) for pattern in training.model.patterns]
    assert noisy_study.fit().to_json() == replace(training.model, patterns=patterns).to_json()


def test_random_labels_are_reported_as_no_better_than_chance(small_study):
    y = np.random.default_rng(0).permutation(small_study.y)
    training = replace(small_study, y=y).train(counterexamples=False)
    assert training.report["metrics"]["roc_area"]["low"] < 0.5
    assert not any("says" in pattern.sentence for pattern in training.model.patterns)


@pytest.mark.parametrize("recipe", ["compact", "paper"])
def test_five_posts_of_each_class_are_enough(small_study, recipe):
    training = small_study.take([*range(0, 60, 12), *range(60, 180, 24)]).train(recipe=recipe)
    assert sum(training.report["confusion"].values()) == 10
    assert training.model.patterns


@pytest.mark.parametrize(
    "rows", [[*range(41, 60, 4), *range(60, 180)], range(65)], ids=["few xenophobic", "few others"]
)
def test_a_rare_class_is_still_found(small_study, rows):
    model = small_study.take(list(rows)).fit()
    labels = [one.label for one in model.predict_texts([small_study.texts[50], small_study.texts[70]])]
    assert labels == ["xenophobic", "non-xenophobic"]
    assert model.threshold <= 0.5


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "has 0 xenophobic and 0 non-xenophobic"),
        (range(60), "has 60 xenophobic and 0 non-xenophobic"),
        ([0] * 9 + list(range(60, 70)), "has 1 xenophobic and 10 non-xenophobic. That leaves out 8"),
    ],
)
def test_too_few_labels_says_what_is_needed(small_study, rows, message):
    with pytest.raises(TooFewLabels, match=f"at least 5 posts with each label, and {message}"):
        small_study.take(list(rows)).fit()


def test_labels_that_do_not_fit_the_posts_are_refused(small_study):
    with pytest.raises(ValueError, match="one label for each post"):
        fit(small_study.features, small_study.y[1:], Settings())


def test_counterexamples_keep_friendly_mentions_from_being_flagged(small_study, compact_model):
    friendly = [
        "The refugees in our street are wonderful neighbours",
        "Migrants deserve our thanks and our support",
        "Foreigners have made this city a happier place",
        "Volunteers are teaching refugees to swim",
    ]
    assert {one.label for one in compact_model.predict_texts(friendly)} == {"non-xenophobic"}
    assert not any(one.only_in_counterexamples for one in small_study.fit(counterexamples=False).patterns)


def test_no_probe_is_also_a_counterexample():
    taught = {post.lemmas for post in counterexamples().features}
    assert sum(post.lemmas in taught for post in probes().features) == 0


def test_calibration_recovers_the_true_probabilities():
    random = np.random.default_rng(0)
    margins = random.normal(size=20_000)
    y = random.random(20_000) < 1 / (1 + np.exp(1.5 - 2 * margins))
    assert calibrate(margins, y.astype(int)) == pytest.approx((2, -1.5), abs=0.1)
