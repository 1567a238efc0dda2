"""Adding, waking and cancelling jobs."""

import logging
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.models import Job, Member, Study

logger = logging.getLogger(__name__)


def enqueue(*, study: Study, kind: str, title: str, by: Member | None, lane: str = "", **params: Any) -> Job:
    job = Job.objects.create(
        study=study, kind=kind, title=title[:300], created_by=by, lane=lane, params=params
    )
    send([job.id])
    return job


def ready_jobs() -> QuerySet[Job]:
    """Jobs that could start now. Whole jobs come before parts, so an import need not wait for a retrain."""
    due = Q(state=Job.State.QUEUED, run_after__lte=timezone.now())
    ahead = Q(state__in=[Job.State.RUNNING, Job.State.WAITING]) | (due & Q(id__lt=OuterRef("id")))
    in_lane = Job.objects.filter(study=OuterRef("study"), lane=OuterRef("lane")).exclude(lane="")
    ready = Job.objects.filter(due, ~Exists(in_lane.filter(ahead)))
    return ready.alias(is_part=Q(parent__isnull=False)).order_by("is_part", "id")


def send(job_ids: Iterable[int]) -> None:
    """Tell Celery about jobs once they are committed. The embedded worker finds them by itself."""
    if not settings.JOB_SENDER:
        return
    send_job = import_string(settings.JOB_SENDER)

    def send_all() -> None:
        try:
            for job_id in job_ids:
                send_job(job_id)
        except Exception as error:
            logger.warning("Redis did not take a job, which the next sweep will send again: %s", error)

    transaction.on_commit(send_all)


def wake_parents() -> None:
    """Queue again the jobs whose parts have all ended."""
    unfinished_parts = Job.objects.filter(parent=OuterRef("id"), state__in=Job.UNFINISHED)
    due = Job.objects.filter(~Exists(unfinished_parts), state=Job.State.WAITING)
    if job_ids := list(due.values_list("id", flat=True)):
        due.filter(id__in=job_ids).update(state=Job.State.QUEUED)
        send(job_ids)


def fail(jobs: QuerySet[Job], error: str) -> None:
    jobs.filter(state__in=Job.UNFINISHED).update(
        state=Job.State.FAILED, error=error, finished_at=timezone.now()
    )


def cancel(job: Job) -> None:
    """A running handler stops at its next report."""
    fail(Job.objects.filter(Q(id=job.id) | Q(parent=job)), "Cancelled.")
