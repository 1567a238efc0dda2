import json

import pytest
from click.testing import CliRunner
from django.urls import reverse

from annotation.agreement.report import agreement_of
from annotation.models import Assignment, Batch
from tests.support.cast import add_label, add_posts, client_of, join
from xenoweb.commands.agreement import command

VALUES = {"x": "xenophobic", "n": "non-xenophobic", "u": "unsure"}


def rate(study, answers):
    """`answers` gives each rater a letter for each post, or a dot for none."""
    posts = add_posts(study, len(next(iter(answers.values()))))
    for rater, letters in answers.items():
        for post, letter in zip(posts, letters, strict=True):
            if letter != ".":
                add_label(rater, post, VALUES[letter])
    return posts


def calibrate(posts, experts, state="labelled"):
    for expert in experts:
        study = expert.study
        number = study.batches.count() + 1
        batch = Batch.objects.create(study=study, number=number, expert=expert, calibration=True)
        Assignment.objects.bulk_create(
            Assignment(batch=batch, expert=expert, post=post, state=state) for post in posts
        )


def get(member, name):
    return client_of(member).get(reverse(name, args=[member.study_id]))


def test_only_the_first_blind_answer_counts(study, expert, peer):
    changed, skipped_first, assisted, gold, skipped = rate(study, {peer: "xnxxx"})
    for value in ("xenophobic", "undo", "non-xenophobic"):
        add_label(expert, changed, value)
    for value in ("skip", "undo", "non-xenophobic"):
        add_label(expert, skipped_first, value)
    add_label(expert, assisted, "non-xenophobic", model_visible=True)
    add_label(expert, gold, "non-xenophobic", gold=True)
    add_label(expert, skipped, "skip")
    found = agreement_of(study)
    assert (found.posts, found.observed, found.alpha, found.prevalence) == (2, 1, 1, 0.5)


def test_unsure_is_an_answer_of_its_own(study, expert, peer):
    rate(study, {expert: "xnuu", peer: "xnux"})
    found = agreement_of(study)
    assert (found.posts, found.observed) == (4, 0.75)


def test_pairs_and_disciplines_are_measured_on_their_own_posts(study, expert, peer):
    colleague = join(study, "Expert 3", "expert", group="psychology")
    rate(study, {colleague: "xxnn.", peer: "nxn.x", expert: "xxnnx"})
    found = agreement_of(study)
    assert [(pair.title, pair.posts, pair.cohen) for pair in found.pairs] == [
        ("Expert 1 and Expert 2", 4, pytest.approx(0.5)),
        ("Expert 1 and Expert 3", 4, 1),
        ("Expert 2 and Expert 3", 3, pytest.approx(0.4)),
    ]
    assert [(row.title, row.posts, row.observed) for row in found.disciplines] == [
        ("Within psychology", 4, 1),
        ("psychology and sociology", 4, pytest.approx(5 / 7)),
    ]


def test_a_crowd_is_paired_only_among_its_busiest_raters(study, admin, expert, peer, monkeypatch):
    monkeypatch.setattr("annotation.agreement.groups.MOST_PAIRED_RATERS", 2)
    rate(study, {admin: "x.", expert: "xn", peer: "nn"})
    found = agreement_of(study)
    assert (found.raters, [pair.title for pair in found.pairs]) == (3, ["Expert 1 and Expert 2"])


def test_each_calibration_round_is_measured_apart(study, admin, expert, peer):
    calibrate(rate(study, {expert: "xnxn", peer: "xnnx"}), [expert, peer])
    rate(study, {expert: "x", peer: "n"})
    calibrate(rate(study, {expert: "xn", peer: "xn"}), [expert, peer])
    rounds = get(admin, "api-agreement").json()["rounds"]
    assert [(row["number"], row["posts"], row["observed"]) for row in rounds] == [(1, 4, 0.5), (2, 2, 1)]
    assert "Round 2" in get(admin, "agreement").text


@pytest.mark.parametrize(
    ("first", "second", "observed", "cause"),
    [("x.", ".n", None, "from two people yet"), ("nn", "nn", 1, "same one answer")],
)
def test_undefined_figures_are_null_and_explained(study, admin, expert, peer, first, second, observed, cause):
    rate(study, {expert: first, peer: second})
    found = get(admin, "api-agreement").json()
    assert [found[name] for name in ("alpha", "alpha_interval", "fleiss", "ac1")] == [None] * 4
    assert found["observed"] == observed
    assert cause in get(admin, "agreement").text
    assert cause in CliRunner().invoke(command, ["--study", "Study"]).output


def test_the_command_and_the_api_give_the_same_figures(study, admin, expert, peer):
    rate(study, {expert: "xxx" + "n" * 30, peer: "xxnx" + "n" * 29})
    printed = json.loads(CliRunner().invoke(command, ["--study", "Study", "--json"]).output)
    assert printed == get(admin, "api-agreement").json()
    assert printed["alpha_interval"][0] < printed["alpha"] < printed["alpha_interval"][1]
    assert "94% of the time" in printed["sentence"]
    assert "a rare label lowers alpha" in printed["sentence"]
    assert "Expert 1 and Expert 2" in CliRunner().invoke(command, ["--study", "Study"]).output


def test_nobody_learns_the_labels_of_posts_they_have_yet_to_label(study, reviewer, expert, peer):
    both = join(study, "Expert 3", "expert", "reviewer")
    calibrate(rate(study, {expert: "x", peer: "x"}), [both], "pending")
    assert get(reviewer, "api-agreement").json()["prevalence"] == 1
    hidden = get(both, "api-agreement").json()
    assert (hidden["prevalence"], hidden["rounds"][0]["prevalence"], hidden["posts_left_out"]) == (
        None,
        None,
        1,
    )
    assert get(expert, "api-agreement").status_code == get(expert, "agreement").status_code == 403


@pytest.mark.parametrize("raters", [2, 12])
def test_the_number_of_queries_is_fixed(study, admin, raters, django_assert_num_queries):
    experts = [join(study, f"Expert {number}", "expert") for number in range(raters)]
    calibrate(rate(study, dict.fromkeys(experts, "xn")), experts)
    client = client_of(admin)
    with django_assert_num_queries(7):
        response = client.get(reverse("agreement", args=[study.id]))
    assert ("page=2" in response.text) == (raters == 12)
