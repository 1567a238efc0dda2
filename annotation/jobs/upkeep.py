"""What runs every few seconds: rescuing jobs from dead workers, and starting scheduled work."""

import logging

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.jobs import queue
from annotation.jobs.pulse import Pulse
from annotation.models import Job, Worker

MAX_CRASHES = 3

logger = logging.getLogger(__name__)


def repeating() -> Pulse:
    """A thread that does what Celery's beat does on a team server."""
    return Pulse(keep_up, seconds=settings.JOB_SILENCE.total_seconds() / 4, at_once=True)


def keep_up() -> None:
    sweep()
    run_periodic_tasks()


def sweep() -> None:
    now = timezone.now()
    long_ago = now - settings.JOB_SILENCE
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=long_ago)
    queue.fail(
        silent.filter(crashes__gte=MAX_CRASHES),
        "The worker stopped every time it ran this job. The server may be short of memory.",
    )
    silent.update(state=Job.State.QUEUED, crashes=F("crashes") + 1)
    queue.wake_parents()
    Worker.objects.filter(seen_at__lt=long_ago).delete()

    # A message may have been lost with Redis, and a postponed job never had one.
    if queue.ready_jobs().exists():
        queue.call_worker()


def run_periodic_tasks() -> None:
    for path in settings.PERIODIC_TASKS:
        try:
            import_string(path)()
        except Exception:
            logger.exception("%s failed", path)
