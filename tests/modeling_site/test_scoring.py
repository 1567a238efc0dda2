import pytest
from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.erasing.actions import erase_post
from annotation.errors import Refused
from annotation.jobs import queue, runner
from annotation.models import Post, Suggestion, SuggestionPattern
from annotation.posts.explanation import explanations_for
from annotation.posts.model_card import model_card, model_themes
from modeling.features import extract
from modeling.features.names import NAMES
from modeling.recipes.teacher import Teacher
from modeling.recipes.vocabulary import THEME_LEVELS
from modeling.site import activation, labels, neighbours
from modeling.site.activation import request_activation
from modeling.site.models import Setup, StoredFeatures, Version
from modeling.site.stored_features import features_of
from modeling.site.training import request_training
from tests.support.cast import add_label, add_posts


def test_every_explanation_adds_up_to_its_verdict(trained, labelled, admin):
    explanations = explanations_for(admin, labelled)
    assert len(explanations) == len(labelled)
    for explanation in explanations.values():
        suggestion = explanation.suggestion
        total = suggestion.base + sum(pattern.contribution for pattern in explanation.patterns)
        assert (total > 0) == (suggestion.label == "xenophobic")
    assert any(explanation.suggestion.spans for explanation in explanations.values())


def test_the_held_out_score_never_comes_from_a_model_that_learned_the_post(study, labelled, retrain):
    (unlabelled,) = add_posts(study, ["The new bakery on our street is lovely"])
    retrain()
    learned = Version.objects.active(study).learned_from
    held_out = dict(Suggestion.objects.of(study).values_list("post", "held_out_score"))
    assert [held_out[post] for post in learned["posts"]] == learned["scores"]
    assert held_out != dict(Suggestion.objects.of(study).values_list("post", "score"))
    assert held_out[unlabelled.id] == unlabelled.suggestions.get().score


def test_a_twin_of_a_learned_post_gets_its_held_out_opinion(trained, labelled, work):
    twin, other = add_posts(trained, [f"{labelled[0].text.upper()}!!", "The bakery on our street is lovely"])
    work()
    held_out = {
        row[0]: row[1:] for row in Suggestion.objects.values_list("post", "held_out_label", "held_out_score")
    }
    assert held_out[twin.id] == held_out[labelled[0].id]
    assert held_out[twin.id][0] and not held_out[other.id][0]


def test_the_teacher_reads_a_capped_sample_and_ranks_the_posts(study, labelled, demo, retrain, monkeypatch):
    monkeypatch.setattr(labels, "MAX_UNLABELLED", 10)
    posts = add_posts(study, demo("xenophobic")[30:40] + demo("non-xenophobic")[50:60])
    retrain()
    version = Version.objects.active(study)
    assert version.report["unlabelled"] == 10
    margins = Teacher.from_json(version.teacher_json).margins(
        list(features_of([posts[0].id], version.reader).values())
    )
    assert posts[0].suggestions.get().margin == pytest.approx(abs(margins[0]), abs=1e-4)


def test_reports_and_exports_get_the_same_themes(trained, labelled):
    themes = model_themes(trained)
    names, rows_for = import_string(settings.THEME_SOURCE)(trained)
    assert names == [theme.name for theme in themes]
    scores = rows_for([post.id for post in labelled])
    shown = [
        scores[post_id][int(number)]
        for post_id, numbers in Suggestion.objects.of(trained).values_list("post", "themes")
        for number in numbers.split()
    ]
    assert shown and min(shown) >= THEME_LEVELS[0]
    assert model_card(trained).figures[1].value == Version.objects.get().metrics["f1"]["value"]


def test_similar_posts_are_settled_of_both_labels_and_no_copies(trained, labelled, expert, work):
    original = labelled[0]
    (provisional,) = add_posts(trained, [f"{original.text} indeed"])
    add_label(expert, provisional, "xenophobic")
    copy, unusual = add_posts(trained, [f"@someone {original.text.upper()}", "Quarks carry colour charge"])
    work()
    similar = Post.objects.filter(id__in=copy.suggestions.get().similar)
    assert sorted(post.label for post in similar) == ["non-xenophobic"] * 2 + ["xenophobic"] * 2
    assert not {original, provisional} & set(similar)
    assert provisional.suggestions.get().similar[0] == original.id
    assert unusual.suggestions.get().novelty > copy.suggestions.get().novelty


def test_the_reference_set_is_bounded(trained, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_OF_EACH_CLASS", 7)
    assert len(neighbours.Reference(trained, "english").ids) == 14


def test_a_post_without_words_gets_a_reason_and_no_figures(trained, work):
    (post,) = add_posts(trained, ["https://example.org"])
    work()
    suggestion = post.suggestions.get()
    assert suggestion.reason and not suggestion.label
    assert {suggestion.score, suggestion.held_out_score, suggestion.margin, suggestion.novelty} == {None}


def test_a_version_shows_only_once_every_post_is_scored(trained, labelled, monkeypatch):
    monkeypatch.setattr(activation, "POSTS_IN_A_PART", 30)
    Post.objects.filter(id=labelled[0].id).update(label="non-xenophobic")
    request_training(study=trained, by=None)
    scored = []
    while job := queue.ready_jobs().first():
        runner.run(job.id)
        trained.refresh_from_db()
        assert Suggestion.objects.of(trained).count() == len(labelled)
        scored.append((trained.model_version, Suggestion.objects.filter(version=2).count()))
    assert scored == [(1, 0), (1, 30), (1, 60), (1, 80), (2, 80)]


def test_a_cancelled_switch_leaves_the_old_model_and_can_be_resumed(trained, labelled, retrain, monkeypatch):
    monkeypatch.setattr(activation, "POSTS_IN_A_PART", 30)
    Post.objects.filter(id=labelled[0].id).update(label="non-xenophobic")
    job = request_training(study=trained, by=None)
    runner.run(job.id)
    runner.run(job.parts.first().id)
    queue.cancel(job)
    trained.refresh_from_db()
    assert trained.model_version == 1
    retrain()
    assert Suggestion.objects.of(trained).filter(version=2).count() == len(labelled)


def test_old_rows_are_cleared_later_and_a_roll_back_restores_them(trained, admin, retrain, work):
    def opinions():
        return list(
            Suggestion.objects.of(trained).order_by("post").values_list("score", "patterns", "similar")
        )

    before = opinions()
    retrain(recipe="paper")
    work()
    assert Suggestion.objects.filter(version=1).exists()
    Setup.objects.write(trained, tidy_after=timezone.now())
    work()
    assert not Suggestion.objects.filter(version=1).exists()
    assert not SuggestionPattern.objects.filter(version=1).exists()

    request_activation(version=Version.objects.get(number=1), by=admin)
    work()
    assert trained.model_version == 1
    assert opinions() == before


def test_an_erased_post_loses_its_features_for_good(trained, labelled, retrain):
    erase_post(study=trained, by=None, post=labelled[0])
    assert not StoredFeatures.objects.filter(post=labelled[0]).exists()
    retrain()
    assert StoredFeatures.objects.count() == Suggestion.objects.of(trained).count() == len(labelled) - 1


def test_exports_get_the_papers_features_whatever_the_recipe(study, labelled, retrain, extracted):
    source = import_string(settings.FEATURE_SOURCE)
    with pytest.raises(Refused, match="Train one first"):
        source(study)
    retrain()
    (post,) = add_posts(study, ["Thank you all so much! #grateful"])
    extracted.clear()
    names, rows_for = source(study)
    row = dict(zip(names, rows_for([post.id])[post.id], strict=True))
    assert extracted == [], "The web process read a post itself."
    values = extract([post.text], "paper")[0].values
    assert [row[name] for name in NAMES] == [values[name] for name in NAMES]
    retrain(recipe="paper")
    assert source(study)[0] == names
