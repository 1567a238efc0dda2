import json
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.urls import reverse
from django.utils import timezone

from annotation.agreement.report import agreement_of
from annotation.codebook.actions import add_questions
from annotation.errors import Refused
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
    study = experts[0].study
    held = study.rounds.create(number=study.rounds.count() + 1)
    for expert in experts:
        number = study.batches.count() + 1
        batch = Batch.objects.create(study=study, number=number, expert=expert, calibration=True, round=held)
        Assignment.objects.bulk_create(
            Assignment(batch=batch, expert=expert, post=post, state=state) for post in posts
        )


def get(member, name):
    return client_of(member).get(reverse(name, args=[member.study_id]))


def test_only_the_first_blind_answer_counts(study, expert, peer):
    changed, skipped_first, assisted, gold, skipped = rate(study, {peer: "xnxxx"})
    add_label(expert, changed, "xenophobic", created_at=timezone.now() - timedelta(minutes=1))
    for value in ("undo", "non-xenophobic"):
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


def test_pairs_and_groups_are_measured_on_their_own_posts(study, expert, peer):
    colleague = join(study, "Expert 3", "expert", group="psychology")
    rate(study, {colleague: "xxnn.", peer: "nxn.x", expert: "xxnnx"})
    found = agreement_of(study)
    assert [(pair.title, pair.posts, pair.cohen) for pair in found.pairs] == [
        ("Expert 1 and Expert 2", 4, pytest.approx(0.5)),
        ("Expert 1 and Expert 3", 4, 1),
        ("Expert 2 and Expert 3", 3, pytest.approx(0.4)),
    ]
    assert [(row.title, row.posts, row.observed) for row in found.groups] == [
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
    with django_assert_num_queries(8):
        response = client.get(reverse("agreement", args=[study.id]))
    assert ("page=2" in response.text) == (raters == 12)


def test_posts_that_only_one_person_labelled_change_no_figure(study, expert, peer):
    rate(study, {expert: "xxxnnnnnxn" + "n" * 30, peer: "xxnnnnnxxn" + "." * 30})
    found = agreement_of(study)
    [pair] = found.pairs
    assert (found.ac1, found.fleiss, found.alpha) == (pair.ac1, pair.fleiss, pair.alpha)
    assert found.ac1 == pytest.approx((0.8 - 0.48) / (1 - 0.48))


@pytest.mark.parametrize(("copies", "reliable"), [(1, False), (10, True)])
def test_reliable_is_said_only_of_the_whole_interval(study, expert, peer, copies, reliable):
    rate(study, {expert: ("x" * 20 + "n" * 20) * copies, peer: ("n" + "x" * 20 + "n" * 19) * copies})
    found = agreement_of(study)
    assert found.alpha > 0.89
    assert (found.alpha_interval[0] >= 0.8) == ("are reliable" in found.sentence) == reliable


def test_a_group_that_finds_more_is_named(study, admin, expert, peer):
    rate(study, {expert: "x" * 20 + "n" * 30, peer: "x" * 5 + "n" * 45})
    found = agreement_of(study)
    assert [(rate.name, rate.shares[0].share) for rate in found.group_rates] == [
        ("psychology", 0.4),
        ("sociology", 0.1),
    ]
    assert (
        "“psychology” answered “xenophobic” 4.0 times as often as “sociology”" in get(admin, "agreement").text
    )


def test_groups_that_were_dealt_different_posts_are_not_said_to_differ(study, expert, peer):
    rate(study, {expert: "xn" * 20 + "x" * 60, peer: "xn" * 19 + "nn" + "." * 60})
    assert agreement_of(study).group_sentence == ""


def answer_question(study, kind, options, answers):
    """`answers` gives each rater an answer for each post, or a dot for none."""
    book = add_questions(
        study=study, by=None, questions=[{"name": "q", "kind": kind, "options": list(options)}]
    )
    posts = add_posts(study, len(next(iter(answers.values()))))
    for rater, given in answers.items():
        for post, one in zip(posts, given, strict=True):
            add_label(rater, post, "xenophobic", answers={} if one == "." else book.by_id({"q": list(one)}))


def test_a_scale_gives_krippendorffs_published_figures(study, admin, reviewer, expert, peer):
    rows = "123321412...", "1233224125.3", ".3332342251.", "12332441251."
    answer_question(study, "scale", "12345", dict(zip([admin, reviewer, expert, peer], rows, strict=True)))
    found = json.loads(CliRunner().invoke(command, ["--study", "Study", "--question", "Q", "--json"]).output)
    assert (found["alpha"], found["alpha_nominal"]) == pytest.approx((0.8154, 0.7434), abs=5e-5)
    assert sorted(tuple(row.values()) for row in found["confusions"])[:2] == [("1", "2", 2), ("1", "3", 1)]
    assert found == client_of(admin).get(reverse("api-agreement", args=[study.id]), {"question": "q"}).json()
    assert (
        "“5”: 7.5% of answers, alpha 1.000"
        in CliRunner().invoke(command, ["--study", "Study", "--question", "q"]).output
    )


def test_several_choices_are_compared_option_by_option(study, admin, expert, peer):
    answer_question(study, "multiple", "abc", {expert: ["ab", "a", "", "b"], peer: ["ac", "a", "", "bc"]})
    found = agreement_of(study, "q")
    assert [(row.option, row.observed, row.share) for row in found.options] == [
        ("a", 1, 0.5),
        ("b", 0.75, 0.375),
        ("c", 0.5, 0.25),
    ]
    assert found.options[1].alpha == pytest.approx(1 - 2 * 7 / (2 * 3 * 5))
    assert [(row.first, row.second, row.posts) for row in found.confusions] == [("b", "c", 1)]
    page = client_of(admin).get(reverse("agreement", args=[study.id]), {"question": "q"})
    assert "Options that get confused" in page.text


def test_an_unknown_question_is_refused_with_the_known_ones(study, expert):
    answer_question(study, "single", "ab", {expert: "a"})
    with pytest.raises(Refused, match="Its questions with options: q"):
        agreement_of(study, "other")


def test_a_wrong_key_that_is_taken_back_at_once_is_no_answer(study, expert, peer):
    for post, letter in zip(rate(study, {peer: "xn" * 10}), "xn" * 10, strict=True):
        for value in ("unsure", "undo", VALUES[letter]):
            add_label(expert, post, value)
    found = agreement_of(study)
    assert (found.posts, found.alpha) == (20, 1)
