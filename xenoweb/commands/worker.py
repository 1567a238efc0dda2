import os
import signal
import sys
import threading
from pathlib import Path

import click
from django.conf import settings

from annotation.jobs import upkeep, worker


@click.command("worker")
@click.option("--processes", default=1, type=click.IntRange(1), help="Jobs to run at once, with Redis.")
@click.option("--embedded", is_flag=True, hidden=True)
def command(processes: int, embedded: bool) -> None:
    """Run imports, training and other long work."""
    if settings.REDIS_URL:
        from xenoweb.celery import app

        app.worker_main(["--quiet", "worker", f"--concurrency={processes}", "--hostname=worker@%h"])
        return
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if not embedded:
        worker.announce()
        with upkeep.repeating():
            worker.work()
        return
    # On Windows, loading NumPy looks at standard input, and hangs while another thread is reading that.
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    threading.Thread(target=stop_when_input_ends, args=[pipe], daemon=True).start()
    # Jobs often come in a row, and the language models take seconds to load.
    worker.work(patience=3 * settings.JOB_SILENCE.total_seconds())


def stop_when_input_ends(pipe: int) -> None:
    # `start` holds the other end of this pipe, so it closes however `start` dies.
    os.read(pipe, 1)
    signal.raise_signal(signal.SIGTERM)
    # The signal waits for a long computation to return; the job is safe to abandon.
    threading.Event().wait(2)
    os._exit(0)
