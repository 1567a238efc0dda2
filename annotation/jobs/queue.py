"""Adding, waking and cancelling jobs."""

import logging
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.models import Job, Member, Study

logger = logging.getLogger(__name__)


def enqueue(*, study: Study, kind: str, title: str, by: Member | None, lane: str = "", **params: Any) -> Job:
    job = Job.objects.create(
        study=study, kind=kind, title=title[:300], created_by=by, lane=lane, params=params
    )
    call_worker()
    return job


def ready_jobs() -> QuerySet[Job]:
    """Jobs that could start now, in the order in which they should.

    Long work comes in short parts. Whole jobs go before those, so an import need not wait for a retrain, and
    the jobs that have parts take turns: the one whose last part began longest ago is next.
    """
    due = Q(state=Job.State.QUEUED, run_after__lte=timezone.now())
    ahead = Q(state__in=[Job.State.RUNNING, Job.State.WAITING]) | (due & Q(id__lt=OuterRef("id")))
    in_lane = Job.objects.filter(study=OuterRef("study"), lane=OuterRef("lane")).exclude(lane="")
    ready = Job.objects.filter(due, ~Exists(in_lane.filter(ahead)))
    return ready.order_by(F("parent__heartbeat_at").asc(nulls_first=True), "id")


def call_worker() -> None:
    """Tell a worker, after the commit, that there is work.

    The message names no job, since Redis keeps messages in the order of their arrival.
    """
    call = import_string(settings.JOB_SENDER)

    def send() -> None:
        try:
            call()
        except Exception as error:
            logger.warning("No worker could be called. The next sweep will try again: %s", error)

    transaction.on_commit(send)


def wake_parents() -> None:
    """Queue again the jobs whose parts have all ended."""
    unfinished_parts = Job.objects.filter(parent=OuterRef("id"), state__in=Job.UNFINISHED)
    due = Job.objects.filter(~Exists(unfinished_parts), state=Job.State.WAITING)
    # Asked first, since on SQLite even an update of nothing waits for the one writer.
    if due.exists():
        due.update(state=Job.State.QUEUED)
        call_worker()


def fail(jobs: QuerySet[Job], error: str) -> None:
    jobs.filter(state__in=Job.UNFINISHED).update(
        state=Job.State.FAILED, error=error, finished_at=timezone.now()
    )


def cancel(job: Job) -> None:
    """A running handler stops at its next report."""
    fail(Job.objects.filter(Q(id=job.id) | Q(parent=job)), "Cancelled.")
