import csv
import dataclasses
import io
import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from modeling.errors import TooFewLabels
from modeling.evaluation import experiment
from modeling.evaluation.cells import CELLS, FORMAT_VERSION, METRICS, REPRESENTATIONS, available_cells
from modeling.evaluation.experiment import run_cell, search_trees
from modeling.evaluation.figures import box_plots_svg, scatter_svg, tree_search_svg
from modeling.evaluation.rusboost import RUSBoost
from modeling.evaluation.summary import ranks_csv, results_csv, summarise
from modeling.features import PostFeatures
from modeling.features.names import NAMES

COUNTS = ("true_negative", "false_positive", "false_negative", "true_positive")


def make_posts(count, *, telling=1.0):
    """A third are xenophobic. `telling` is the chance that a post's words follow its label."""
    random = np.random.default_rng(0)
    y = (np.arange(count) % 3 == 0).astype(int)
    posts = []
    for number, label in enumerate(y):
        tone = label if random.random() < telling else random.integers(2)
        words = [["welcome", "neighbour"], ["deport", "invader"]][tone] * 4
        words += [f"word{random.integers(6)}", f"only{number}"]
        values = {name: float(tone + random.normal(scale=0.4)) for name in NAMES}
        posts.append(
            PostFeatures(
                " ".join(words), tuple(words), (), values, np.zeros(4, np.float32), "", "paper", "en"
            )
        )
    return posts, y


def mean(result, metric="balanced_accuracy"):
    return np.mean([fold[metric] for fold in result["folds"]])


def result_of(representation, classifier, values, fold_kind="stratified"):
    return {
        "format": FORMAT_VERSION,
        "representation": representation,
        "classifier": classifier,
        "fold_kind": fold_kind,
        "folds": [dict.fromkeys(METRICS, value) for value in values],
    }


@pytest.mark.parametrize("cell", available_cells(), ids=lambda cell: cell.name)
def test_every_cell_learns_an_easy_study(cell):
    result = run_cell(*make_posts(60), *cell)
    assert len(result["folds"]) == 5
    assert mean(result) > 0.75
    assert json.loads(json.dumps(result, allow_nan=False)) == result


@pytest.mark.parametrize("representation", REPRESENTATIONS)
def test_the_same_seed_gives_the_same_result(representation):
    posts, y = make_posts(45, telling=0.5)
    if representation == "word2vec":
        pytest.importorskip("gensim", reason="Only the word2vec extra has gensim")
    first, again, other = (
        run_cell(posts, y, representation, "pbc4cip", "dob-scv", seed) for seed in (1, 1, 2)
    )
    assert first == again
    assert first["folds"] != other["folds"]


def test_a_representation_learns_from_the_training_posts_only(monkeypatch):
    posts, y = make_posts(60)
    learn, seen = experiment.learn_representation, []

    def watch(name, training_posts, labels, seed):
        seen.append({post.cleaned for post in training_posts})
        return learn(name, training_posts, labels, seed)

    monkeypatch.setattr(experiment, "learn_representation", watch)
    run_cell(posts, y, "inter", "knn")
    assert [sum(post.cleaned in texts for texts in seen) for post in posts] == [4] * 60


def test_twins_and_unusable_posts_are_left_out():
    posts, y = make_posts(60)
    foreign = dataclasses.replace(posts[0], cleaned="bonjour", unusable="It is not in English.")
    result = run_cell([foreign, *posts, *posts], [1, *y, *y], "bow", "knn")
    assert sum(fold[count] for fold in result["folds"] for count in COUNTS) == 60


@pytest.mark.parametrize(
    ("count", "message"), [(27, "9 xenophobic and 18 non"), (0, "0 xenophobic and 0 non")]
)
def test_too_few_labels_are_refused_with_the_counts(count, message):
    posts, y = make_posts(count)
    with pytest.raises(TooFewLabels, match=message):
        run_cell(posts * 3, np.tile(y, 3), "bow", "c45")


@pytest.mark.parametrize("names", [("x", "c45", "dob-scv"), ("bow", "x", "dob-scv"), ("bow", "c45", "x")])
def test_an_unknown_name_is_refused_with_the_choices(names):
    with pytest.raises(ValueError, match=r"'x'\. Choose from"):
        run_cell(*make_posts(30), *names)


def test_boosting_survives_trees_that_are_no_better_than_chance():
    model = RUSBoost(3, seed=0).fit(np.zeros((12, 2)), np.array([0] * 8 + [1] * 4))
    assert model.predict_proba(np.zeros((1, 2))).tolist() == [[0.5, 0.5]]


def test_boosting_learns_a_slope_better_than_its_first_tree():
    table = np.random.default_rng(0).normal(size=(1500, 5))
    y = (table.sum(axis=1) > 1.5).astype(int)
    one, ten = (
        np.mean(
            RUSBoost(size, seed=0).fit(table[:500], y[:500]).predict_proba(table[500:]).argmax(axis=1)
            == y[500:]
        )
        for size in (1, 10)
    )
    assert ten > one + 0.04


def test_the_tree_search_finds_the_smallest_forest_within_one_percent():
    posts, y = make_posts(60, telling=0.7)
    search = search_trees(posts, y)
    accuracy, fewest = search["balanced_accuracy"], search["fewest_trees"]

    assert len(accuracy) == 150
    assert accuracy[14] == pytest.approx(mean(run_cell(posts, y, "inter", "pbc4cip")))
    assert fewest > 1
    assert accuracy[fewest - 1] >= 0.99 * accuracy[-1] > max(accuracy[: fewest - 1])
    assert f"within 1% of 150: {fewest}" in tree_search_svg(search)


def test_the_plot_of_a_stored_search_is_not_misled_by_a_dip_in_a_larger_forest():
    search = {"balanced_accuracy": [0.6, 0.8, 0.8, 0.7, 0.8], "most_trees": 5, "fewest_trees": 5}
    assert "within 1% of 5: 2" in tree_search_svg(search)


def test_without_gensim_only_the_word2vec_cells_are_unavailable(monkeypatch):
    for module in ("gensim", "gensim.models"):
        monkeypatch.setitem(sys.modules, module, None)
    assert {cell.representation for cell in set(CELLS) - set(available_cells())} == {"word2vec"}
    with pytest.raises(ValueError, match="need gensim"):
        run_cell(*make_posts(60), "word2vec", "knn")
    assert run_cell(*make_posts(60), "bow", "knn")["folds"]


def test_the_summary_ranks_the_cells_that_succeeded_and_names_the_rest():
    summary = summarise(
        [result_of("bow", "c45", [0.5, 0.7, 0.6]), result_of("inter", "c45", [0.9, 0.7, 0.5])]
    )
    best, second = summary["rows"]

    assert (best["name"], best["interpretable"], second["interpretable"]) == ("INTER + C4.5", True, False)
    assert best["f1"]["ranks"] == [1, 1.5, 2]
    assert summary["ranking"]["f1"][2] == ["BOW + C4.5", "INTER + C4.5"]
    assert len(summary["missing"]) == 18
    lines = list(csv.reader(io.StringIO(results_csv(summary))))
    assert lines[2] == ["INTER + C4.5", "yes", "F1", "0.9000", "0.7000", "0.5000", "0.7000", "0.1633"]
    assert "F1,BOW + C4.5,2,1.5,1,1.5" in ranks_csv(summary)


def test_different_kinds_of_folds_are_not_ranked_together():
    with pytest.raises(ValueError, match="different kinds of folds"):
        summarise([result_of("bow", "c45", [0.5]), result_of("bow", "knn", [0.5], "dob-scv")])


@pytest.mark.parametrize("cells", [[], CELLS[:2]])
@pytest.mark.parametrize("draw", [box_plots_svg, scatter_svg])
def test_charts_are_repeatable_svg_however_few_cells_succeeded(draw, cells):
    summary = summarise([result_of(*cell, [0.5, 0.7, 0.6]) for cell in cells])
    svg = draw(summary)
    assert ElementTree.fromstring(svg).tag == "{http://www.w3.org/2000/svg}svg"
    assert svg == draw(summary)


def test_names_and_tables_load_no_scientific_library():
    code = "import sys, modeling.evaluation.summary; print({'numpy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
