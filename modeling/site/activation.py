"""Making a version the study's model: score every post first, then switch in one step."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.bulk import chunks, let_others_write
from annotation.jobs import queue, runner
from annotation.log import log_action
from annotation.models import Job, Member, Post, Study, Suggestion, SuggestionPattern
from annotation.studies.actions import lock_study
from modeling.recipes.vocabulary import family_in
from modeling.site import steps
from modeling.site.models import Setup, StoredFeatures, Version
from modeling.site.stored_features import current_feature_version
from modeling.site.versions import active_version, check_features

LANE = "model"
POSTS_IN_A_PART = 2000
ROWS_IN_A_WRITE = 2000
# A page or an export that began just before the switch still reads the old version's rows.
GRACE = timedelta(hours=1)
PATTERN_FIELDS = ("number", "sentence", "support_xenophobic", "support_other", "contribution")


def request_activation(*, version: Version, by: Member) -> Job:
    check_features(version)
    title = f"Switching to version {version.number}"
    return queue.enqueue(
        study=by.study, kind="activate", title=title, by=by, lane=LANE, version=version.number
    )


def activate_requested(job: Job) -> dict[str, Any]:
    steps.collect_parts(job)
    version = Version.objects.of(job.study).get(number=job.params["version"])
    activate(job, version)
    return {"version": version.number, "summary": f"Version {version.number} is now the active model."}


def score_new_posts(job: Job) -> dict[str, Any]:
    steps.collect_parts(job)
    score_all(job, active_version(job.study))
    return {}


def unscored(study: Study, number: int) -> QuerySet[Post]:
    scored = Suggestion.objects.filter(post=OuterRef("id"), version=number)
    return Post.objects.of(study).filter(~Exists(scored), erased=False)


def score_all(job: Job, version: Version) -> None:
    """Returns only when every post has the version's suggestion. Until then the job waits for its parts."""
    if ranges := steps.id_ranges(unscored(job.study, version.number), POSTS_IN_A_PART):
        check_features(version)
        parts = [{"version": version.number, **span} for span in ranges]
        runner.wait_for_parts(job, kind="score", parts=parts, message="Scoring the posts")


def activate(job: Job, version: Version) -> None:
    score_all(job, version)
    if job.study.model_version == version.number:
        return
    publish_patterns(job, version)
    with transaction.atomic():
        replaced = lock_study(job.study).model_version
        runner.report(job, "Switching to the new version")
        Study.objects.filter(id=job.study_id).update(model_version=version.number)
        tidy_after = timezone.now() + GRACE if replaced else None
        Setup.objects.write(job.study, scoring_asked_through=job.study.last_post_id, tidy_after=tidy_after)
        log_action(job.study, job.created_by, f"Made version {version.number} the active model")
    # Without a worker nothing tidies later, and the rows of every version would pile up.
    clear_suggestions(job, keep=[version.number, replaced])


def suggestion_patterns(version: Version, **only: Any) -> list[SuggestionPattern]:
    """Unsaved rows for the version's patterns, or for those that pass a filter."""
    return [
        SuggestionPattern(
            study_id=version.study_id, version=version.number, family=family_in(fields.pop("key")), **fields
        )
        for fields in version.patterns.filter(**only).values("key", *PATTERN_FIELDS)
    ]


def publish_patterns(job: Job, version: Version) -> None:
    for chunk in chunks(suggestion_patterns(version), ROWS_IN_A_WRITE // 4):
        SuggestionPattern.objects.bulk_create(chunk, ignore_conflicts=True)


def tidy(job: Job) -> dict[str, Any]:
    """Delete what only replaced versions needed. Activating one of them computes it again."""
    # A newer switch has set a later time for this.
    if Setup.objects.of(job.study).tidy_after is None:
        clear_suggestions(job, keep=[job.study.model_version])
        in_use = {active_version(job.study).feature_version, current_feature_version()}
        if outdated := set(Version.objects.of(job.study).values_list("feature_version", flat=True)) - in_use:
            delete_gradually(job, StoredFeatures.objects.filter(post__study=job.study, version__in=outdated))
    return {}


def clear_suggestions(job: Job, keep: list[int]) -> None:
    others = list(Version.objects.of(job.study).exclude(number__in=keep).values_list("number", flat=True))
    for table in (Suggestion, SuggestionPattern):
        delete_gradually(job, table.objects.filter(study=job.study, version__in=others))


def delete_gradually(job: Job, rows: QuerySet[Any]) -> None:
    """In short transactions, so that labelling never waits."""
    for chunk in chunks(list(rows.values_list("id", flat=True)), ROWS_IN_A_WRITE):
        with transaction.atomic():
            runner.report(job, "Clearing old scores")
            rows.model.objects.filter(id__in=chunk).delete()
        let_others_write()
