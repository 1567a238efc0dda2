import json

import pytest
from click.testing import CliRunner

from annotation.errors import Refused
from annotation.models import Post
from modeling.evaluation import experiment
from modeling.evaluation.cells import Cell
from modeling.site import experiments
from modeling.site.models import StoredFeatures, Version
from xenoweb.commands import evaluate, predict, train

# A command reports progress from a thread, which sees only committed rows.
pytestmark = pytest.mark.django_db(transaction=True)


def run(module, *arguments):
    return CliRunner().invoke(module.command, [*arguments, "--study", "study"], catch_exceptions=False).stdout


def test_train_prints_the_active_version_even_when_nothing_changed(labelled):
    first = json.loads(run(train, "--json"))
    assert first["active"] and first["patterns"] == Version.objects.get().patterns.count()
    assert json.loads(run(train, "--json")) == first


def test_predict_prints_a_line_for_each_row_and_stores_nothing(trained, labelled, tmp_path):
    hostile = "Send them all back where they came from"
    french = "Nous sommes très heureux de vous accueillir dans notre ville cette année"
    path = tmp_path / "posts.csv"
    path.write_text(f"id,text,label\n007,{hostile},odd\n8,,\n9,{french},\n007,{hostile},\n", encoding="utf-8")
    lines = [json.loads(line) for line in run(predict, str(path)).splitlines()]

    assert [line["id"] for line in lines] == ["007", "8", "9", "007"]
    assert [line["label"] for line in lines] == ["xenophobic", None, None, "xenophobic"]
    assert lines[1]["reason"] and "language" in lines[2]["reason"]
    votes = [pattern["contribution"] for pattern in lines[0]["patterns"]]
    assert lines[0]["base"] + sum(votes) > 0
    assert votes == sorted(votes, key=abs, reverse=True)
    assert lines[0]["patterns"][0].keys() == {"items", "class", "support", "contribution"}
    assert Post.objects.count() == StoredFeatures.objects.count() == len(labelled)


def test_predict_writes_a_files_own_columns_with_a_chosen_versions_opinions(trained, tmp_path):
    path, output = tmp_path / "posts.csv", tmp_path / "judged.csv"
    path.write_text("place,text\nnorth,Send them all back where they came from\n", encoding="utf-8")
    run(predict, str(path), "--version", "1", "-o", str(output))
    header, row = output.read_text(encoding="utf-8-sig").splitlines()
    assert header == "place,text,model_version,model_label,model_score,model_reasons"
    assert row.startswith("north,Send them all back where they came from,1,xenophobic,0.")
    assert not trained.judged_files.exists()


def test_predict_without_a_model_says_so(study):
    with pytest.raises(Refused, match="has no model yet"):
        run(predict, "posts.csv")


def test_evaluate_measures_a_recipe_and_keeps_no_model(labelled):
    result = json.loads(run(evaluate, "--json"))
    assert 0.6 < result["balanced_accuracy"] <= result["metrics"]["balanced_accuracy"]["high"]
    assert f"{result['roc_area']:.3f}" in run(evaluate)
    assert not Version.objects.exists()
    with pytest.raises(Refused, match="Add --grid"):
        run(evaluate, "--folds", "dob-scv")


def test_evaluate_prints_the_grid(labelled, monkeypatch):
    monkeypatch.setattr(experiments, "CELLS", [Cell("tfidf", "knn")])
    monkeypatch.setattr(experiment, "MOST_TREES", 5)
    table = run(evaluate, "--grid", "--folds", "dob-scv")
    assert "DOB-SCV" in table and "TF-IDF + kNN" in table and "Fewest trees" in table
