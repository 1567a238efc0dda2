from importlib.util import find_spec

import pytest
from django.urls import reverse

from annotation.errors import Refused
from annotation.jobs import runner
from modeling.evaluation import experiment
from modeling.evaluation.cells import Cell
from modeling.site import experiments
from modeling.site.experiments import request_experiment
from tests.support.cast import add_posts, client_of


def test_each_cell_and_the_tree_search_is_a_part_of_its_own(trained):
    job = request_experiment(study=trained, by=None, folds="dob-scv")
    runner.run(job.id)
    while job.parts.filter(kind="features").exists():
        runner.run_next()
    assert job.parts.count() == (21 if find_spec("gensim") else 16)
    assert request_experiment(study=trained, by=None, folds="dob-scv") == job
    with pytest.raises(Refused, match="other folds"):
        request_experiment(study=trained, by=None, folds="stratified")


def test_a_failed_cell_does_not_lose_the_rest(study, labelled, admin, work, monkeypatch):
    cells = [Cell("bow", "knn"), Cell("inter", "c45"), Cell("inter", "knn")]
    monkeypatch.setattr(experiments, "CELLS", cells)
    monkeypatch.setattr(experiment, "MOST_TREES", 10)
    client = client_of(admin)
    client.post(reverse("experiment-start", args=[study.id]), {"folds": "stratified"})
    real_run_cell = experiment.run_cell

    def run_cell(features, y, representation, classifier, folds):
        if representation == "bow":
            raise MemoryError
        return real_run_cell(features, y, representation, classifier, folds)

    monkeypatch.setattr(experiment, "run_cell", run_cell)
    work()

    page = client.get(reverse("experiment", args=[study.id])).text
    assert "BOW + kNN has no result" in page and "INTER + C4.5" in page
    (run,) = client.get(reverse("api-experiments", args=[study.id])).json()["results"]
    detail = client.get(reverse("api-experiment", args=[study.id, run["id"]])).json()
    assert [len(row["f1"]["folds"]) for row in detail["summary"]["rows"]] == [5, 5]
    for route in ("experiment-file", "api-experiment-file"):
        assert "INTER + kNN" in client.get(reverse(route, args=[study.id, run["id"], "ranks.csv"])).text
        assert "<svg" in client.get(reverse(route, args=[study.id, run["id"], "trees.svg"])).text
        assert client.get(reverse(route, args=[study.id, run["id"], "other.svg"])).status_code == 404
    assert study.model_version == 0


def test_too_few_labels_are_refused_at_once(study, demo):
    add_posts(study, demo("xenophobic")[:12], "xenophobic")
    with pytest.raises(Refused, match="label 10 more non-xenophobic"):
        request_experiment(study=study, by=None, folds="stratified")
