import subprocess
import sys

import pytest

from annotation.models import Study
from annotation.posts.blindness import has_seen
from annotation.studies.actions import create_study
from modeling.recipes import Model
from modeling.site.models import Setup, Version, VersionPattern
from tests.modeling_site.steps import make_pending, rows_of, send, url
from tests.support.cast import client_of, join

READ = [
    ("model",),
    ("themes",),
    ("patterns",),
    ("patterns-file",),
    ("version", 1),
    ("version-file", 1),
    ("try-text",),
    ("experiment",),
    ("api-versions",),
    ("api-version", 1),
    ("api-version-file", 1),
    ("api-patterns", 1),
    ("api-patterns-file", 1),
    ("api-model-setup",),
    ("api-experiments",),
]
WRITE = [
    ("post", "model-train"),
    ("post", "model-setup"),
    ("post", "version-activate", 1),
    ("post", "theme-save"),
    ("post", "theme-remove"),
    ("post", "phrases-save"),
    ("post", "pattern-ban"),
    ("post", "experiment-start"),
    ("get", "version-labels", 1),
    ("get", "api-version-labels", 1),
    ("post", "api-train"),
    ("post", "api-version-activate", 1),
    ("patch", "api-model-setup"),
    ("post", "api-themes"),
    ("put", "api-pattern-ban", "key"),
    ("post", "api-experiments"),
]


def test_reviewers_read_and_experts_see_nothing(trained, admin, reviewer, expert):
    for route in READ:
        codes = [send(member, "get", *route).status_code for member in (admin, reviewer, expert)]
        assert codes == [200, 200, 403], route
    for route in WRITE:
        assert send(reviewer, *route).status_code == send(expert, *route).status_code == 403, route
    assert send(expert, "post", "api-try-text", text="Hello").status_code == 403


def test_another_studys_versions_and_patterns_are_out_of_reach(trained):
    outsider = join(create_study(name="Other"), "Outsider", "admin")
    for name in ("version", "version-file", "api-version", "api-patterns"):
        assert send(outsider, "get", name, 1).status_code == 404
    assert send(outsider, "get", "pattern", VersionPattern.objects.first().key).status_code == 404
    assert send(outsider, "put", "api-pattern-ban", VersionPattern.objects.first().key).status_code == 400


def test_empty_pages_say_what_to_do(admin):
    assert "label 5 more xenophobic and 5 more non-xenophobic" in send(admin, "get", "model").text
    for name in ("patterns", "try-text"):
        assert "There is no model yet" in send(admin, "get", name).text
    assert "no model yet" in send(admin, "post", "api-try-text", text="Hello").json()["detail"]
    assert "at least 5 posts" in send(admin, "post", "api-train").json()["detail"]


def test_an_admin_retrains_and_rolls_back(study, labelled, admin, work):
    send(admin, "post", "model-train", recipe="compact", retrain_after="500")
    assert Setup.objects.of(study).retrain_after == 500
    assert "No worker is running" in send(admin, "get", "model").text
    work()
    assert send(admin, "post", "api-train", recipe="paper").status_code == 202
    work()
    page = send(admin, "get", "version", 2).text
    assert f"{Version.objects.get(number=1).pattern_count} patterns lost" in page
    send(admin, "post", "version-activate", 1)
    work()
    versions = send(admin, "get", "api-versions").json()["results"]
    assert [(version["number"], version["active"]) for version in versions] == [(2, False), (1, True)]


def test_the_downloaded_model_gives_the_sites_opinions(trained, labelled, reviewer):
    model = Model.from_json(send(reviewer, "get", "version-file", 1).content)
    (prediction,) = model.predict_texts([labelled[0].text])
    assert prediction.score == pytest.approx(labelled[0].suggestions.get().score)
    tried = send(reviewer, "post", "api-try-text", text=labelled[0].text).json()
    assert tried["score"] == prediction.score
    assert sorted(pattern["number"] for pattern in tried["patterns"]) == prediction.patterns
    assert "The model says" in send(reviewer, "post", "try-text", text=labelled[0].text).text


def test_no_opinion_or_label_shows_on_a_post_that_waits_for_the_member(trained, labelled):
    lead, post = join(trained, "Lead", "admin", "expert"), labelled[0]
    shown_on = [
        pattern.key
        for pattern in VersionPattern.objects.filter(number__in=post.suggestions.get().pattern_numbers)
        if url(lead, "post", post.id) in send(lead, "get", "pattern", pattern.key).text
    ]
    make_pending(lead, post)
    assert url(lead, "post", post.id) not in send(lead, "get", "pattern", shown_on[0]).text
    refused = send(lead, "post", "api-try-text", text=f"@someone {post.text.upper()}!")
    assert "waiting for your own label" in refused.json()["detail"]
    learned = rows_of(send(lead, "get", "version-labels", 1))
    assert [int(row["post"]) for row in learned] == [other.id for other in labelled[1:]]


def test_whatever_shows_an_expert_an_opinion_notes_that(trained, labelled):
    tries, reads, downloads = (join(trained, name, "admin", "expert") for name in ("One", "Two", "Three"))
    send(tries, "post", "api-try-text", text=labelled[0].text.upper())
    assert [has_seen(tries, post.id) for post in labelled[:2]] == [True, False]
    page = send(reads, "get", "pattern", VersionPattern.objects.latest("support_xenophobic").key).text
    shown = {post for post in labelled if f'"{url(reads, "post", post.id)}"' in page}
    assert shown and shown == {post for post in labelled if has_seen(reads, post.id)}
    send(downloads, "get", "version-labels", 1)
    assert all(has_seen(downloads, post.id) for post in labelled)


def test_a_reviewer_who_is_not_to_see_the_verdict_cannot_ask_for_it(trained, labelled, reviewer):
    Study.objects.update(hide_model_in_review=True)
    assert send(reviewer, "post", "api-try-text", text=labelled[0].text).status_code == 400
    page = send(reviewer, "get", "pattern", VersionPattern.objects.latest("support_xenophobic").key).text
    assert "There is none to show" in page


def test_patterns_are_searched_sorted_and_safe_in_spreadsheets(trained, admin):
    VersionPattern.objects.filter(number=3).update(sentence="=SUM(zebra)")
    found = send(admin, "get", "api-patterns", 1, q="ZEBRA").json()["results"]
    assert [pattern["number"] for pattern in found] == [3]
    assert [row["sentence"] for row in rows_of(send(admin, "get", "patterns-file", q="zebra"))] == [
        "'=SUM(zebra)"
    ]

    # So small a study may need no pattern that votes against.
    VersionPattern.objects.filter(number__in=[1, 2, 3]).update(label="non-xenophobic")
    rows = rows_of(send(admin, "get", "patterns-file", sort="reach", label="non-xenophobic"))
    reach = [max(float(row["support_xenophobic"]), float(row["support_other"])) for row in rows]
    assert reach == sorted(reach, reverse=True)
    assert {row["label"] for row in rows} == {"non-xenophobic"}
    assert send(admin, "get", "patterns", sort="nonsense", q="\0").status_code == 200


def test_a_patterns_page_gives_its_evidence_and_outlasts_its_version(trained, admin, retrain):
    pattern = VersionPattern.objects.order_by("-support_xenophobic").first()
    page = send(admin, "get", "pattern", pattern.key).text
    assert f"{round(pattern.support_xenophobic * 30)} posts, 95% interval" in page
    assert f"{pattern.evidence['folds']} of 5" in page
    retrain(recipe="paper")
    page = send(admin, "get", "pattern", pattern.key).text
    assert pattern.sentence in page and "version 1</a> had it" in page
    assert pattern.sentence in send(admin, "get", "patterns", version=1).text


def test_a_long_text_shows_the_verdict_first_and_a_longer_one_is_refused(trained, reviewer):
    assert "maxlength" not in send(reviewer, "get", "try-text").text
    page = send(reviewer, "post", "try-text", text="They should all go home. " * 100).text
    assert page.index("The model says") < page.index('class="post-text', page.index('id="opinion"'))
    assert "at most 10000 characters" in send(reviewer, "post", "try-text", text="word " * 2001).text


def test_a_pattern_is_banned_and_unbanned(trained, admin):
    key = VersionPattern.objects.get(number=0).key
    send(admin, "post", "pattern-ban", key=key, banned="true")
    assert "Banned from the next model" in send(admin, "get", "patterns").text
    assert list(send(admin, "get", "api-model-setup").json()["banned_patterns"]) == [key]
    send(admin, "delete", "api-pattern-ban", key)
    assert "Banned from the next model" not in send(admin, "get", "patterns").text


def test_themes_and_phrases_reach_the_next_model(study, labelled, admin, retrain):
    sentences = ["They take our flats", "No homes left for locals", "They jump the housing queue"]
    send(admin, "post", "theme-save", name=" Housing ", sentences="\r\n".join(sentences))
    send(admin, "post", "phrases-save", added_phrases="Jump the  queue\n\n", banned_phrases="back")
    retrain()
    version = Version.objects.active(study)
    assert version.settings["themes"] == {"housing": sentences}
    assert version.settings["added_phrases"] == ["jump the queue"]
    assert version.settings["counterexamples"] is False
    assert not version.patterns.filter(sentence__contains="“back”").exists()
    send(admin, "post", "theme-remove", name="housing")
    assert Setup.objects.of(study).themes == {}


def test_bad_themes_and_phrases_are_refused_and_what_was_typed_stays(study, admin):
    page = send(admin, "post", "theme-save", name="housing", sentences="Only this\nOnly this").text
    assert "at least 3 different" in page and "Only this" in page
    both = send(admin, "patch", "api-model-setup", added_phrases=["go home"], banned_phrases=["Go home"])
    assert "both added and banned" in both.json()["detail"]
    assert send(admin, "patch", "api-model-setup", retrain_after=0).status_code == 400
    assert not Setup.objects.exists()


def test_pages_make_a_fixed_number_of_queries(trained, admin, retrain, django_assert_max_num_queries):
    retrain(recipe="paper")
    client = client_of(admin)
    key = VersionPattern.objects.last().key
    for route in [("model",), ("version", 2), ("patterns",), ("pattern", key), ("api-versions",)]:
        with django_assert_max_num_queries(16):
            client.get(url(admin, *route))


def test_the_pages_import_nothing_heavy():
    code = "import sys, django; django.setup(); import modeling.site.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "sklearn", "spacy", "onnxruntime", "matplotlib"} & set(loaded)
