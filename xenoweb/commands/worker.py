import os
import signal
import sys
import threading

import click
from django.conf import settings

from annotation.jobs import worker


@click.command("worker")
@click.option("--processes", default=1, type=click.IntRange(1), help="Jobs to run at once, with Redis.")
@click.option("--until-input-ends", is_flag=True, hidden=True)
def command(processes: int, until_input_ends: bool) -> None:
    """Run imports, training and other long work."""
    if settings.REDIS_URL:
        from xenoweb.celery import app

        app.worker_main(["--quiet", "worker", f"--concurrency={processes}", "--hostname=worker@%h"])
        return
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if until_input_ends:
        threading.Thread(target=stop_when_input_ends, daemon=True).start()
    worker.work_forever()


def stop_when_input_ends() -> None:
    # `start` holds the other end of this pipe, so it closes however `start` dies.
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)
    # The signal waits for a long computation to return; the job is safe to abandon.
    threading.Event().wait(2)
    os._exit(0)
