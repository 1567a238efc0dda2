"""The Celery app. A message says only that there is work: the Job table says what, and in which order."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "xenoweb.settings")

app = Celery("xenoweb", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    # Together these keep a busy worker from holding a message that an idle one could take.
    worker_prefetch_multiplier=1,
    task_acks_late=True,
    # OpenMP code that ran before a fork hangs in the child.
    worker_pool_start_method="spawn",
    worker_proc_alive_timeout=60,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request must not hang on a dead broker; the sweep sends the message again.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
    beat_schedule={"sweep": {"task": "sweep", "schedule": settings.JOB_SILENCE / 4}},
    beat_schedule_filename=str(settings.HOME / "beat-schedule"),
    # The compose file checks the health of beat by the age of that file.
    beat_sync_every=1,
)


def call_worker() -> None:
    work.delay()


@app.task(name="work")
def work() -> None:
    from annotation.jobs import runner

    runner.run_next()


@app.task(name="sweep", expires=settings.JOB_SILENCE.total_seconds())
def sweep() -> None:
    from annotation.jobs import upkeep

    upkeep.keep_up()


@signals.worker_ready.connect
def announce_worker(**_: Any) -> None:
    from annotation.jobs import worker

    worker.announce()


@signals.task_postrun.connect
def disconnect(**_: Any) -> None:
    # Celery does not do this in spawned processes, which would keep a dead connection after a restart.
    connections.close_all()
