"""The worker of a site without Redis. It runs only while there is work, so a laptop gets its memory back."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from annotation.jobs import queue, upkeep, worker
from annotation.jobs.pulse import Pulse

_lock = threading.Lock()
_process: subprocess.Popen[bytes] | None = None
_in_service = False


def call_worker() -> None:
    """Start the worker unless it is running. Outside `on_call`, as in a command, this does nothing."""
    global _process
    with _lock:
        if _in_service and (_process is None or _process.poll() is not None):
            # In a session of its own, Ctrl+C does not reach it; it stops when its input closes.
            arguments = [sys.executable, "-P", "-m", "xenoweb", "worker", "--embedded"]
            _process = subprocess.Popen(arguments, stdin=subprocess.PIPE, start_new_session=True)


@contextmanager
def on_call() -> Iterator[None]:
    """For as long as the block runs, scheduled work is started and every job gets a worker."""
    global _in_service
    _in_service = True
    worker.announce()
    try:
        # The second is for jobs that a command added, or that were left by a worker that died.
        with upkeep.repeating(), Pulse(_call_if_needed, seconds=1):
            yield
    finally:
        with _lock:
            _in_service = False
        if _process:
            _process.communicate()


def _call_if_needed() -> None:
    if queue.ready_jobs().exists():
        call_worker()
