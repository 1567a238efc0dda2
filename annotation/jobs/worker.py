"""Taking jobs straight from the database: the embedded worker, and commands that do their own work."""

import logging
import math
import os
import socket
import time
from collections.abc import Callable

from django.db import Error, connection
from django.db.models import Q
from django.utils import timezone

from annotation.errors import Refused
from annotation.jobs import queue, runner, upkeep
from annotation.jobs.progress import describe
from annotation.jobs.pulse import Pulse
from annotation.models import Job, Worker

POLL_SECONDS = 0.1

logger = logging.getLogger(__name__)


def announce() -> None:
    """Tell the site, from now on, that a worker is alive."""
    name = f"{socket.gethostname()}:{os.getpid()}"

    def check_in() -> None:
        Worker.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})

    check_in()
    Pulse(check_in).start()


def work(patience: float = math.inf) -> None:
    """Run jobs, until there has been none for `patience` seconds."""
    last_busy = time.monotonic()
    while time.monotonic() - last_busy < patience:
        try:
            if runner.run_next():
                last_busy = time.monotonic()
            else:
                time.sleep(POLL_SECONDS)
        except Error as error:
            logger.warning("The database failed; trying again: %s", error)
            connection.close()
            time.sleep(1)


def run_to_end(job: Job, tell: Callable[[str], None] = lambda message: None) -> Job:
    """Work on a job until it ends, beside any workers. Raises Refused if it fails."""
    # Whatever is ahead in the lane has to end first, and there may be no worker to end it.
    in_lane = Job.objects.filter(study=job.study_id, lane=job.lane, id__lt=job.id).exclude(lane="")
    needed = Q(id=job.id) | Q(parent=job) | Q(id__in=in_lane) | Q(parent__in=in_lane)
    last_told = ""

    def tell_news() -> None:
        nonlocal last_told
        latest = Job.objects.filter(id=job.id).first()
        news = describe(latest).message if latest else ""
        if news and news != last_told:
            tell(last_told := news)

    try:
        with Pulse(tell_news, seconds=1):
            while not job.finished:
                if job_id := queue.ready_jobs().filter(needed).values_list("id", flat=True).first():
                    runner.run(job_id)
                else:
                    time.sleep(POLL_SECONDS)
                    upkeep.sweep()
                job.refresh_from_db()
    except KeyboardInterrupt:
        queue.cancel(job)
        raise
    except Job.DoesNotExist:
        raise Refused("The study was deleted.") from None
    if job.state == Job.State.FAILED:
        raise Refused(job.error)
    return job
