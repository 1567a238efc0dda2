import pytest

from annotation.errors import Refused
from annotation.jobs import queue, runner
from annotation.models import Job, Post
from modeling.recipes import Model
from modeling.site import stored_features
from modeling.site.models import StoredFeatures, Version
from modeling.site.setup import ban_pattern, change_setup
from modeling.site.training import request_training
from tests.modeling_site.steps import send
from tests.support.cast import add_label, add_posts, answer, hand_out


def test_too_few_labels_are_refused_before_any_work(study, demo, extracted):
    add_posts(study, demo("non-xenophobic")[:20], "non-xenophobic")
    with pytest.raises(Refused, match="0 xenophobic and 20 non-xenophobic, so label 5 more xenophobic"):
        request_training(study=study, by=None)
    assert not Job.objects.exists()
    assert extracted == []


def test_labels_that_are_all_one_post_say_what_is_needed(study, demo, retrain):
    add_posts(study, ["Send them all back"] * 8, "xenophobic")
    add_posts(study, demo("non-xenophobic")[:8], "non-xenophobic")
    with pytest.raises(Refused, match="repeat another"):
        retrain()


def test_a_version_records_the_labels_it_learned_from(study, labelled, expert, peer, retrain):
    provisional, disputed, _ = add_posts(study, ["They should all leave", "Hard to say", "Not labelled"])
    add_label(expert, provisional, "xenophobic")
    add_label(expert, disputed, "xenophobic")
    add_label(peer, disputed, "non-xenophobic")
    retrain(recipe="paper")

    version = Version.objects.active(study)
    learned = dict(zip(version.learned_from["posts"], version.learned_from["y"], strict=True))
    assert learned == {post.id: int(post.label == "xenophobic") for post in [*labelled, provisional]}
    assert len(Model.from_json(version.model_json).patterns) == version.patterns.count() > 0


def test_features_are_computed_in_parts_and_only_once(study, labelled, work, retrain, extracted, monkeypatch):
    monkeypatch.setattr(stored_features, "POSTS_IN_A_PART", 30)
    job = request_training(study=study, by=None)
    runner.run(job.id)
    assert job.parts.filter(kind="features").count() == 3
    work()
    Post.objects.filter(id=labelled[0].id).update(label="non-xenophobic")
    assert retrain()["version"] == 2
    assert sorted(extracted) == sorted(post.text for post in labelled)
    assert StoredFeatures.objects.count() == len(labelled)


def test_nothing_is_trained_when_nothing_changed(trained, retrain):
    assert retrain() | {"summary": ""} == {"version": 1, "trained": False, "summary": ""}
    assert retrain(recipe="paper")["version"] == trained.model_version == 2
    assert retrain()["trained"] is False
    assert trained.model_version == 1


def test_a_changed_label_makes_a_new_version(study, labelled, retrain):
    retrain(recipe="paper")
    Post.objects.filter(id=labelled[0].id).update(label="non-xenophobic")
    assert retrain(recipe="paper")["version"] == 2


def test_a_banned_pattern_is_left_out_of_the_next_version(study, labelled, admin, retrain):
    retrain(recipe="paper")
    key = Version.objects.active(study).patterns.get(number=0).key
    ban_pattern(by=admin, key=key)
    assert retrain(recipe="paper")["version"] == 2
    assert not Version.objects.active(study).patterns.filter(key=key).exists()


def test_only_one_training_runs_at_a_time(study, labelled, work):
    first = request_training(study=study, by=None)
    assert request_training(study=study, by=None) == first
    runner.run(first.id)
    second = request_training(study=study, by=None)
    assert second not in queue.ready_jobs()
    work()
    second.refresh_from_db()
    assert (second.state, Version.objects.count()) == ("done", 1)


def test_a_missing_pipeline_fails_the_job_and_says_what_to_do(
    labelled, admin, retrain, monkeypatch, tmp_path
):
    change_setup(by=admin, recipe="paper")
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(tmp_path))
    with pytest.raises(Refused, match="holds no spaCy pipeline"):
        retrain()


def test_training_starts_by_itself_after_enough_new_labels(study, labelled, admin, demo, work):
    change_setup(by=admin, recipe="paper", retrain_after=3)
    work()
    assert study.model_version == 1
    add_posts(study, demo("xenophobic")[30:32], "xenophobic")
    work()
    assert Version.objects.count() == 1
    add_posts(study, demo("xenophobic")[32:33], "xenophobic")
    work()
    assert Version.objects.of(study).first().label_count == 83


def test_automatic_training_does_not_repeat_a_failure(study, labelled, admin, work, monkeypatch, tmp_path):
    monkeypatch.setenv("XENOWEB_SPACY_PIPELINE", str(tmp_path))
    change_setup(by=admin, retrain_after=1, recipe="paper")
    work()
    work()
    assert list(study.jobs.values_list("state", flat=True)) == ["failed"]


def test_figures_stand_for_the_study_once_a_random_round_is_labelled(
    study, labelled, admin, expert, demo, retrain
):
    truth = {label: add_posts(study, demo(label)[50:90]) for label in ("xenophobic", "non-xenophobic")}
    retrain()
    assert "labelled posts only, and may not hold" in send(admin, "get", "model").text
    hand_out(admin, expert, posts=60)
    drawn = set(expert.assignments.values_list("post", flat=True))
    for label, posts in truth.items():
        for post in (post for post in posts if post.id in drawn):
            answer(expert, post, label)
    retrain()
    page = send(admin, "get", "model").text
    assert "stand for the study&#x27;s posts" in page and "F1, labelled posts only" in page

    version = Version.objects.active(study)
    weight = {post: sum(map(len, truth.values())) / 60 if post in drawn else 1 for post in version.held_out()}
    hostile = {post: result for post, result in version.held_out().items() if result.y}
    found = sum(weight[post] * result.predicted for post, result in hostile.items())
    assert version.metrics["recall"]["value"] == pytest.approx(found / sum(map(weight.get, hostile)))
