"""Running one job, and what its handler may call meanwhile.

A handler takes the Job and returns its result as a dict; a "summary" sentence in it is shown to the user.
It raises Refused to fail with a message.
"""

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NoReturn

from django.conf import settings
from django.db import IntegrityError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.errors import Refused
from annotation.jobs import queue
from annotation.jobs.pulse import Pulse
from annotation.models import Job

logger = logging.getLogger(__name__)


class Released(Exception):
    """The job is no longer this worker's: it was cancelled, taken over, or put aside for later."""


def report(job: Job, message: str, progress: float | None = None) -> None:
    """Show progress. Inside the transaction that publishes a result, it also proves the job is still ours."""
    update_or_release(job, message=message, progress=progress, heartbeat_at=timezone.now())


def wait_for_parts(job: Job, *, kind: str, parts: Sequence[dict[str, Any]], message: str) -> NoReturn:
    """Spread work over workers. The handler runs again, from the top, when all parts have ended."""
    with transaction.atomic():
        update_or_release(job, state=Job.State.WAITING, message=message, progress=None)
        Job.objects.bulk_create(
            Job(study_id=job.study_id, parent=job, kind=kind, params=params) for params in parts
        )
        queue.call_worker()
    raise Released


def postpone(job: Job, *, until: datetime, message: str) -> NoReturn:
    update_or_release(job, state=Job.State.QUEUED, run_after=until, message=message)
    raise Released


def run_next() -> bool:
    """Run the job whose turn it is. False when none is ready."""
    while job_id := queue.ready_jobs().values_list("id", flat=True).first():
        if job := claim(job_id):
            # Each worker calls the next, so that all join in and yet few messages wait in Redis.
            if queue.ready_jobs().exists():
                queue.call_worker()
            perform(job)
            return True
    return False


def run(job_id: int) -> None:
    """Run the job, unless another worker has it or its lane is busy."""
    if job := claim(job_id):
        perform(job)


def perform(job: Job) -> None:
    try:
        with Pulse(lambda: held(job).update(heartbeat_at=timezone.now())):
            result = import_string(settings.JOB_HANDLERS[job.kind])(job)
    except Released:
        pass
    except Refused as refusal:
        queue.fail(held(job), str(refusal))
    except KeyboardInterrupt, SystemExit:
        held(job).update(state=Job.State.QUEUED)
        raise
    except (OperationalError, OSError) as error:
        # If the database is gone this fails too, and the sweep queues the job again later.
        queue.fail(held(job), f"The database or the disk failed: {error}. Fix that, then try again.")
    except Exception as error:
        logger.exception("Job %s failed", job.id)
        queue.fail(held(job), f"Something unexpected went wrong ({type(error).__name__}). The log says more.")
    else:
        # If this write fails the work is still done, so the job must run again and not be called failed.
        held(job).update(state=Job.State.DONE, result=result, progress=1, finished_at=timezone.now())
    queue.wake_parents()
    if job.lane:
        queue.call_worker()


def claim(job_id: int) -> Job | None:
    ready = queue.ready_jobs().filter(id=job_id).order_by()
    try:
        with transaction.atomic():
            if ready.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()):
                Job.objects.filter(parts=job_id).update(heartbeat_at=timezone.now())
                return Job.objects.select_related("study").get(id=job_id)
    except IntegrityError:
        pass  # Another job took its lane in the same instant.
    return None


def held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)


def update_or_release(job: Job, **fields: Any) -> None:
    if not held(job).update(**fields):
        raise Released
