"""A retrain, from the request to the switch. `learning` does the arithmetic, which only workers import."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from annotation.jobs import queue
from annotation.log import log_action
from annotation.models import Job, Member, Study
from annotation.studies.actions import lock_study
from annotation.words import counted
from modeling.site.activation import LANE, activate
from modeling.site.labels import Lesson, label_counts, lesson_of, reader_for, require_enough_labels
from modeling.site.models import Setup, Version
from modeling.site.steps import JobState, collect_parts
from modeling.site.stored_features import read_in_parts

KIND = "train"


@dataclass(kw_only=True)
class Retrain(JobState):
    recipe: str
    # Started by the site itself, with nobody watching.
    automatic: bool = False
    # Chosen when the job starts.
    reader: str = ""
    # Whether workers have been asked to read the posts.
    prepared: bool = False
    # The version that has learned from the present labels, once known, and whether this job made it.
    version: int = 0
    trained: bool = False


def request_training(
    *, study: Study, by: Member | None, recipe: str | None = None, automatic: bool = False
) -> Job:
    """Train on the labels as they are when the job starts, then activate the result unless it is worse."""
    study.refresh_from_db()
    counts = label_counts(study)
    require_enough_labels(counts)
    with transaction.atomic():
        lock_study(study)
        retrain = Retrain(recipe=recipe or Setup.objects.of(study).recipe, automatic=automatic)
        Setup.objects.write(study, labels_at_last_request=sum(counts.values()))
        waiting = study.jobs.filter(kind=KIND, state=Job.State.QUEUED, attempts=0, params=asdict(retrain))
        if same := waiting.first():
            return same
        log_action(study, by, f"Started training with the {retrain.recipe} recipe")
        return queue.enqueue(
            study=study, kind=KIND, title="Training the model", by=by, lane=LANE, **asdict(retrain)
        )


def train_model(job: Job) -> dict[str, Any]:
    collect_parts(job)
    retrain, versions = Retrain.of(job), Version.objects.of(job.study)
    if not retrain.version:
        lesson = gather(job, retrain)
        if same := versions.filter(digest=lesson.digest).first():
            retrain.version = same.number
            retrain.save(job)
        else:
            read_posts(job, retrain, lesson)
            make_version(job, retrain, lesson)

    version = versions.get(number=retrain.version)
    was_active = version.number == job.study.model_version
    held_back = bool(version.shortfall) and not was_active and not is_wanted_anyway(job, retrain, version)
    if not held_back:
        activate(job, version)
    return outcome(version, trained=retrain.trained, was_active=was_active, held_back=held_back)


def is_wanted_anyway(job: Job, retrain: Retrain, version: Version) -> bool:
    """Whoever chooses another recipe expects other figures, and a command has no Activate to press later."""
    if retrain.automatic or version.automatic:
        return False
    active = Version.objects.active(job.study)
    return job.created_by is None or active is None or active.recipe != version.recipe


def gather(job: Job, retrain: Retrain) -> Lesson:
    retrain.reader = retrain.reader or reader_for(job.study, retrain.recipe)
    return lesson_of(job.study, retrain.recipe, retrain.reader)


def read_posts(job: Job, retrain: Retrain, lesson: Lesson) -> None:
    """Only once: `features_of` reads the stragglers that were labelled while the parts ran."""
    if not retrain.prepared:
        retrain.prepared = True
        retrain.save(job)
        read_in_parts(job, lesson.post_ids, lesson.reader)


def make_version(job: Job, retrain: Retrain, lesson: Lesson) -> None:
    from modeling.site import learning

    version, patterns = learning.next_version(job, lesson, automatic=retrain.automatic)
    with transaction.atomic():
        retrain.version, retrain.trained = version.number, True
        retrain.save(job)
        learning.save_version(version, patterns)


def outcome(version: Version, *, trained: bool, was_active: bool, held_back: bool) -> dict[str, Any]:
    if trained:
        learned = f"{counted(version.pattern_count, 'pattern')} from {counted(version.label_count, 'post')}"
        news = f"Version {version.number} learned {learned}."
    else:
        news = f"Version {version.number} has these labels and settings already, so there is no new one."
    standing = (
        "was not made active" if held_back else f"is {'still' if was_active else 'now'} the active model"
    )
    result = {"version": version.number, "trained": trained, "summary": f"{news} It {standing}."}
    return result | {"warning": version.shortfall} if version.shortfall else result


def request_evaluation(*, study: Study, recipe: str | None = None) -> Job:
    """Cross-validate a recipe, and keep no model."""
    require_enough_labels(label_counts(study))
    retrain = Retrain(recipe=recipe or Setup.objects.of(study).recipe)
    return queue.enqueue(study=study, kind="evaluate", title="Measuring a recipe", by=None, **asdict(retrain))


def evaluate_recipe(job: Job) -> dict[str, Any]:
    from modeling.site import learning

    collect_parts(job)
    retrain = Retrain.of(job)
    lesson = gather(job, retrain)
    read_posts(job, retrain, lesson)
    version, _ = learning.next_version(job, lesson)
    return {
        "recipe": version.recipe,
        "labels": version.label_count,
        "metrics": version.metrics,
        **version.report,
    }
