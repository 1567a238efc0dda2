import csv
from pathlib import Path

import pytest

from annotation.models import Job
from annotation.posts.explanation import explanations_for
from modeling import features, recipes
from modeling.site import card
from modeling.site.labels import reader_for
from modeling.site.models import Version
from modeling.site.stored_features import fetch_reader
from tests.modeling_site.steps import send
from tests.support.cast import add_posts


@pytest.fixture
def spanish():
    """Model-written sentences, by label."""
    with (Path(recipes.__file__).with_name("data") / "probes_es.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return lambda label: [row["text"] for row in rows if row["label"] == label]


def test_the_reader_follows_the_posts_unless_the_admin_chooses(study, labelled, admin, spanish):
    add_posts(study, spanish("xenophobic")[:2])
    assert reader_for(study, "compact") == "english"
    add_posts(study, spanish("xenophobic")[2:20])
    assert reader_for(study, "compact") == "multilingual"
    assert reader_for(study, "paper") == "english"
    send(admin, "patch", "api-model-setup", reader="english")
    assert reader_for(study, "compact") == "english"


def test_a_download_shows_its_size_and_progress(study, admin, monkeypatch):
    monkeypatch.setattr(features, "download_size", lambda reader: 480_000_000)
    monkeypatch.setattr(features, "fetch", lambda reader, progress: progress(120, 480))
    assert "downloads 480 MB" in send(admin, "get", "model").text
    job = Job.objects.create(study=study, kind="train", state="running")
    fetch_reader(job, "multilingual")
    job.refresh_from_db()
    assert "(480 MB)" in job.message and job.progress == 0.25


def test_a_mixed_study_is_measured_in_each_language(study, labelled, admin, spanish, retrain):
    posts = [
        post
        for label in ("xenophobic", "non-xenophobic")
        for post in add_posts(study, spanish(label)[:30], label)
    ]
    retrain()
    assert Version.objects.get().reader == "multilingual"
    assert all(post.suggestions.get().label for post in posts[:5])
    page = send(admin, "get", "version", 1).text
    assert '<th scope="row">Spanish</th>' in page and '<th scope="row">English</th>' in page


def test_reasons_are_worded_when_shown(trained, labelled, admin, monkeypatch):
    monkeypatch.setattr(card, "gettext", lambda message: f"«{message}»")
    lines = explanations_for(admin, labelled[:1])[labelled[0].id].lines
    assert lines and all("«" in line.sentence and "«" not in line.pattern.sentence for line in lines)
