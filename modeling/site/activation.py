"""Making a version the study's model: score every post first, then switch in one step."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.bulk import chunks, let_others_write
from annotation.jobs import queue, runner
from annotation.log import log_action
from annotation.models import Job, Member, Study, Suggestion, SuggestionPattern
from annotation.studies.actions import lock_study
from modeling.recipes.vocabulary import family_in
from modeling.site.models import Setup, StoredFeatures, Version
from modeling.site.steps import collect_parts
from modeling.site.stored_features import POSTS_IN_A_PART
from modeling.site.versions import active_version, can_read, check_features

LANE = "model"
SCORING = "score-new"
ROWS_IN_A_WRITE = 2000
# A page or an export that began just before the switch still reads the old version's rows.
GRACE = timedelta(hours=1)
PATTERN_FIELDS = (
    "number",
    "key",
    "sentence",
    "clauses",
    "support_xenophobic",
    "support_other",
    "contribution",
)


def request_activation(*, version: Version, by: Member) -> Job:
    if Suggestion.objects.lacking(by.study, version.number).exists():
        check_features(version)
    title = f"Switching to version {version.number}"
    return queue.enqueue(
        study=by.study, kind="activate", title=title, by=by, lane=LANE, version=version.number
    )


def activate_requested(job: Job) -> dict[str, Any]:
    collect_parts(job)
    version = Version.objects.of(job.study).get(number=job.params["version"])
    activate(job, version)
    return {"version": version.number, "summary": f"Version {version.number} is now the active model."}


def request_scoring(*, study: Study, by: Member | None) -> Job:
    """Give the active version's opinion to the posts that have none."""
    check_features(active_version(study))
    return queue.enqueue(study=study, kind=SCORING, title="Scoring new posts", by=by, lane=LANE)


def score_new_posts(job: Job) -> dict[str, Any]:
    collect_parts(job)
    activate(job, active_version(job.study))
    return {}


def activate(job: Job, version: Version) -> None:
    """Returns only when every post has the version's suggestion. Until then the job waits for its parts."""
    lacking = Suggestion.objects.lacking(job.study, version.number)
    if post_ids := list(lacking.order_by("id").values_list("id", flat=True)):
        check_features(version)
        runs = chunks(post_ids, POSTS_IN_A_PART)
        parts = [{"version": version.number, "first": run[0], "last": run[-1]} for run in runs]
        runner.wait_for_parts(job, kind="score", parts=parts, message="Scoring the posts")
    if job.study.model_version == version.number:
        Study.objects.filter(id=job.study_id).update(scored_through=job.study.last_post_id)
    else:
        switch(job, version)


def switch(job: Job, version: Version) -> None:
    for chunk in chunks(suggestion_patterns(version), ROWS_IN_A_WRITE // 4):
        SuggestionPattern.objects.bulk_create(chunk, ignore_conflicts=True)
    with transaction.atomic():
        replaced = lock_study(job.study).model_version
        runner.report(job, "Switching to the new version")
        Study.objects.filter(id=job.study_id).update(
            model_version=version.number, scored_through=job.study.last_post_id
        )
        Setup.objects.write(job.study, tidy_after=timezone.now() + GRACE if replaced else None)
        log_action(job.study, job.created_by, f"Made version {version.number} the active model")
    # Without a worker nothing tidies later, and the rows of every version would pile up.
    clear_suggestions(job, keep=[version.number, replaced])


def suggestion_patterns(version: Version, **only: Any) -> list[SuggestionPattern]:
    """Unsaved rows for the version's patterns, or for those that pass a filter."""
    return [
        SuggestionPattern(
            study_id=version.study_id, version=version.number, family=family_in(fields["key"]), **fields
        )
        for fields in version.patterns.filter(**only).values(*PATTERN_FIELDS)
    ]


def tidy(job: Job) -> dict[str, Any]:
    """Delete what only replaced versions needed. Activating one of them computes it again."""
    # A newer switch has set a later time for this.
    if Setup.objects.of(job.study).tidy_after is None:
        clear_suggestions(job, keep=[job.study.model_version])
        used = set(Version.objects.of(job.study).values_list("feature_version", flat=True))
        if unused := used - {active_version(job.study).feature_version}:
            delete_gradually(job, StoredFeatures.objects.filter(post__study=job.study, version__in=unused))
    return {}


def clear_suggestions(job: Job, keep: list[int]) -> None:
    """Those of a version from an earlier release stay, since nothing could compute them again."""
    others = Version.objects.of(job.study).exclude(number__in=keep).defer("report")
    numbers = [version.number for version in others if can_read(version)]
    for table in (Suggestion, SuggestionPattern):
        delete_gradually(job, table.objects.filter(study=job.study, version__in=numbers))


def delete_gradually(job: Job, rows: QuerySet[Any]) -> None:
    """In short transactions, so that labelling never waits."""
    for chunk in chunks(list(rows.values_list("id", flat=True)), ROWS_IN_A_WRITE):
        with transaction.atomic():
            runner.report(job, "Clearing old scores")
            rows.model.objects.filter(id__in=chunk).delete()
        let_others_write()
