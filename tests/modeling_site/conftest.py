"""Pytest may load this file before Django is set up, so the fixtures import the site themselves."""

import csv
from functools import cache

import pytest

from modeling import features
from modeling.recipes import train as real_train
from tests.support.site import DEMO_POSTS

EXTRACTED = {}
TRAINED = {}


@cache
def demo_texts(label):
    with DEMO_POSTS.open(encoding="utf-8") as file:
        return [row["text"] for row in csv.DictReader(file) if row["label"] == label]


@pytest.fixture
def demo():
    """The shipped, model-written posts with a given label."""
    return demo_texts


@pytest.fixture(autouse=True)
def extracted(monkeypatch):
    """Every text that the site asked features for. The real pipeline reads each only once for all tests."""
    asked, real_extract = [], features.extract

    def extract(texts, reader):
        asked.extend(texts)
        known = EXTRACTED.setdefault(reader, {})
        new = [text for text in texts if text not in known]
        known.update(zip(new, real_extract(new, reader), strict=True))
        return [known[text] for text in texts]

    monkeypatch.setattr(features, "extract", extract)
    return asked


@pytest.fixture(autouse=True)
def shared_training(monkeypatch):
    """Real training, done once for all tests that give it the same posts, labels and settings."""

    def train(posts, y, settings, progress, *, unlabelled, **more):
        read = [post.to_bytes() for post in [*posts, *unlabelled]]
        inputs = (*read, repr((y, settings, more)))
        if inputs not in TRAINED:
            TRAINED[inputs] = real_train(posts, y, settings, progress, unlabelled=unlabelled, **more)
        return TRAINED[inputs]

    monkeypatch.setattr("modeling.site.learning.train", train)


@pytest.fixture
def labelled(study):
    from tests.support.cast import add_posts

    hostile = add_posts(study, demo_texts("xenophobic")[:30], "xenophobic")
    return hostile + add_posts(study, demo_texts("non-xenophobic")[:50], "non-xenophobic")


@pytest.fixture
def retrain(study, work):
    from annotation.errors import Refused
    from modeling.site.training import request_training

    def train_and_refresh(**options):
        job = request_training(study=study, by=None, **options)
        work()
        job.refresh_from_db()
        if job.error:
            raise Refused(job.error)
        return job.result

    return train_and_refresh


@pytest.fixture
def trained(study, labelled, retrain):
    retrain()
    return study


@pytest.fixture
def work(study):
    """Does what a worker would, until nothing is left to do."""
    from annotation.jobs import queue, runner, upkeep

    def run_ready_jobs():
        upkeep.run_periodic_tasks()
        while job := queue.ready_jobs().first():
            runner.run(job.id)
        study.refresh_from_db()

    return run_ready_jobs
