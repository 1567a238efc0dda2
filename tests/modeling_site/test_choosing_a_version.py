"""Which version ends up in use, and what the Model page says about it."""

import pytest
from django.utils import timezone

from annotation.jobs import queue, runner, upkeep
from annotation.models import Job, Post, Suggestion
from modeling.site import schedule
from modeling.site.activation import request_activation
from modeling.site.comparing import shortfall
from modeling.site.models import Version
from modeling.site.training import request_training
from tests.modeling_site.steps import send
from tests.support.cast import add_posts


def version(number, posts, wrong=0, caught=0.9, accuracy=0.9):
    """Its held-out verdict is wrong on the first few of its posts."""
    y = [post % 2 for post in range(posts)]
    predicted = [label ^ (post < wrong) for post, label in enumerate(y)]
    reach = posts**-0.5
    return Version(
        number=number,
        label_count=posts,
        metrics={"balanced_accuracy": {"value": accuracy, "low": accuracy - reach, "high": accuracy + reach}},
        learned_from={"posts": list(range(posts)), "y": y, "predicted": predicted, "scores": y},
        report={"probes": {"harmless_flagged": 0.05, "hostile_caught": caught}},
    )


@pytest.mark.parametrize(
    ("active", "new", "fault"),
    [
        (version(1, 10), version(2, 2000, wrong=4, caught=0.6), ""),
        (version(1, 2000), version(2, 2200, wrong=30), ""),
        (
            version(1, 200),
            version(2, 2000, wrong=40),
            "same 200 posts, balanced accuracy fell from 1.00 to 0.80",
        ),
        (version(1, 200), version(2, 2000, accuracy=0.59), "fell from 0.90 to 0.59"),
        (version(1, 200), version(2, 2000, accuracy=0.75), ""),
        (version(1, 10), version(2, 2000, accuracy=0.59), ""),
        (version(1, 200), version(2, 300, caught=0.6), "catches 60% of the hostile test sentences"),
    ],
)
def test_only_real_evidence_makes_a_version_clearly_worse(active, new, fault):
    assert fault in shortfall(new, active) if fault else shortfall(new, active) == ""


@pytest.fixture
def bad_import(trained, demo, retrain):
    """Posts with the wrong labels, and the version that the site then trains by itself."""
    posts = add_posts(trained, demo("non-xenophobic")[50:120], "xenophobic")
    posts += add_posts(trained, demo("xenophobic")[30:80], "non-xenophobic")
    result = retrain(recipe="paper", automatic=True)
    assert (result["version"], trained.model_version) == (2, 1)
    return Post.objects.filter(id__in=[post.id for post in posts])


def test_retrain_leaves_a_held_back_version_alone_and_the_warning_stays(
    bad_import, trained, admin, retrain, work
):
    result = retrain(recipe="paper")
    assert trained.model_version == 1
    assert "not made active" in result["summary"] and "clearly worse" in result["warning"]
    assert not Suggestion.objects.filter(version=2).exists()
    add_posts(trained, ["A later post, which starts another job"])
    work()
    page = send(admin, "get", "model").text
    assert "is not in use. It is clearly worse than version 1" in page and "notice success" not in page


@pytest.mark.parametrize(("recipe", "active"), [(None, 1), ("paper", 2)])
def test_retrain_uses_a_worse_version_only_if_it_is_of_a_newly_chosen_recipe(
    trained, demo, admin, work, recipe, active
):
    add_posts(trained, demo("non-xenophobic")[50:120], "xenophobic")
    add_posts(trained, demo("xenophobic")[30:80], "non-xenophobic")
    for _ in range(2):
        request_training(study=trained, by=admin, recipe=recipe)
        work()
        assert trained.model_version == active
    page = send(admin, "get", "model").text
    assert f"is {'not in' if active == 1 else 'in'} use. It is clearly worse than version 1" in page


def test_the_good_version_returns_once_the_bad_labels_are_gone(bad_import, trained, admin, retrain, work):
    request_activation(version=Version.objects.get(number=2), by=admin)
    work()
    assert "Version 2 is in use. It is clearly worse" in send(admin, "get", "model").text
    bad_import.update(erased=True)
    assert "learned from 200 labels, and the study now has only 80" in send(admin, "get", "model").text
    assert retrain(automatic=True)["trained"] is False
    assert trained.model_version == 1


def test_a_failed_training_is_still_shown_after_later_work(trained, admin, work):
    Job.objects.filter(kind="train").update(state="failed", error="The disk was full.", result=None)
    add_posts(trained, ["A later post"])
    work()
    assert "The disk was full." in send(admin, "get", "model").text


def test_a_failed_first_training_is_not_called_enough_to_start(study, demo, admin, work):
    add_posts(study, ["Send them all back"] * 8, "xenophobic")
    add_posts(study, demo("non-xenophobic")[:8], "non-xenophobic")
    assert "enough to start" in send(admin, "get", "model").text
    send(admin, "post", "api-train")
    work()
    page = send(admin, "get", "model").text
    assert "repeat another" in page and "enough to start" not in page


@pytest.mark.parametrize("resumed_by", ["time", "button"])
def test_cancelled_scoring_is_resumed(trained, admin, work, resumed_by):
    add_posts(trained, ["One new post", "And another new post"])
    upkeep.run_periodic_tasks()
    job = queue.ready_jobs().get()
    runner.run(job.id)
    queue.cancel(job)
    work()
    assert "2 posts have no opinion yet" in send(admin, "get", "model").text
    if resumed_by == "time":
        Job.objects.update(finished_at=timezone.now() - schedule.PAUSE)
    else:
        send(admin, "post", "model-score")
    work()
    assert Suggestion.objects.of(trained).count() == trained.post_count
    assert trained.scored_through == trained.last_post_id
