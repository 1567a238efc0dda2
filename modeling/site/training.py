"""Asking for a model, and the job that trains it."""

import hashlib
import json
from importlib.metadata import version as package_version
from typing import Any

from django.db import transaction

from annotation.jobs import queue
from annotation.log import log_action
from annotation.models import Job, Member, Study
from annotation.studies.actions import lock_study
from modeling.recipes.settings import MIN_LABELS_PER_CLASS, Settings
from modeling.site import steps
from modeling.site.activation import LANE, activate
from modeling.site.labels import Labels, examples_of, label_counts, require_labels, training_labels
from modeling.site.models import Setup, Version
from modeling.site.stored_features import current_feature_version, prepare_labelled_posts


def require_enough_labels(counts: dict[str, int]) -> None:
    require_labels(counts, MIN_LABELS_PER_CLASS, "Training")


def request_training(
    *, study: Study, by: Member | None, recipe: str | None = None, automatic: bool = False
) -> Job:
    """Train on the labels as they are when the job starts, then activate the result."""
    study.refresh_from_db()
    counts = label_counts(study)
    require_enough_labels(counts)
    with transaction.atomic():
        lock_study(study)
        params = {"recipe": recipe or Setup.objects.of(study).recipe, "automatic": automatic}
        Setup.objects.write(study, labels_at_last_request=sum(counts.values()))
        if not_started := study.jobs.filter(
            kind="train", state=Job.State.QUEUED, attempts=0, params=params
        ).first():
            return not_started
        log_action(study, by, f"Started training with the {params['recipe']} recipe")
        return queue.enqueue(
            study=study, kind="train", title="Training the model", by=by, lane=LANE, **params
        )


def request_evaluation(*, study: Study, recipe: str | None = None) -> Job:
    """Cross-validate a recipe, and keep no model."""
    require_enough_labels(label_counts(study))
    recipe = recipe or Setup.objects.of(study).recipe
    return queue.enqueue(study=study, kind="evaluate", title="Measuring a recipe", by=None, recipe=recipe)


def digest_of(labels: Labels, settings: Settings) -> str:
    # A new release of Xenoweb may bring a better recipe.
    inputs = [labels, vars(settings), current_feature_version(), package_version("xenoweb")]
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def train_model(job: Job) -> dict[str, Any]:
    steps.collect_parts(job)
    if "version" not in job.params:
        find_or_train(job)
    version = Version.objects.of(job.study).get(number=job.params["version"])
    trained = job.params["trained"]
    if trained:
        learned = f"{version.pattern_count:,} patterns from {version.label_count:,} posts"
        news = f"Version {version.number} learned {learned}."
    else:
        news = f"Nothing has changed since version {version.number} was trained, so there is no new one."

    if job.params["automatic"] and (version.shortfall or not trained):
        outcome = f"It was not made active. {version.shortfall}" if trained else ""
    else:
        activate(job, version)
        outcome = f"It is the active model. {version.shortfall}" if trained else "It is the active model."
    return {"version": version.number, "trained": trained, "summary": f"{news} {outcome}".strip()}


def find_or_train(job: Job) -> None:
    """Note in the job which version has learned from the present labels, training one if none has."""
    labels = training_labels(job.study)
    settings = Setup.objects.of(job.study).settings(job.params["recipe"])
    digest = digest_of(labels, settings)
    if same := Version.objects.of(job.study).filter(digest=digest).first():
        steps.remember(job, version=same.number, trained=False)
        return
    prepare_labelled_posts(job)

    from modeling.site import learning

    examples = examples_of(labels)
    training = learning.learn(job, examples, settings)
    version = learning.describe_version(job, examples, training, digest)
    patterns = learning.pattern_rows(training.model.patterns)
    with transaction.atomic():
        steps.remember(job, version=version.number, trained=True)
        learning.save_version(version, patterns)


def evaluate_recipe(job: Job) -> dict[str, Any]:
    steps.collect_parts(job)
    prepare_labelled_posts(job)

    from modeling.site import learning

    examples = examples_of(training_labels(job.study))
    training = learning.learn(job, examples, Setup.objects.of(job.study).settings(job.params["recipe"]))
    return {"recipe": job.params["recipe"], "labels": len(examples.y), **training.report}
