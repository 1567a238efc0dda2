"""The processes behind `xenoweb start`: the web server and, without Redis, its worker."""

import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from annotation.errors import Refused

# More than can be writing downloads and waiting for the model, so that a label always finds a free one.
THREADS = 24
MAX_REQUEST_BYTES = 2**30


def listen(host: str, port: int) -> Any:
    # WhiteNoise serves straight from the source folders, so there is no collected folder to find.
    warnings.filterwarnings("ignore", message="No directory at")
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for"}
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
    try:
        return waitress.create_server(
            application,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=500,
            # What a slow line has not taken yet waits in a temporary file, and does not hold a thread.
            outbuf_high_watermark=sys.maxsize,
            max_request_body_size=MAX_REQUEST_BYTES,
            **(proxy if settings.BEHIND_TLS else {}),
        )
    except (OSError, ValueError) as error:
        raise Refused(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from error


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Keep one worker process alive for as long as the block runs."""
    stopping = threading.Event()
    process = spawn_worker()

    def replace_if_dead() -> None:
        nonlocal process
        while not stopping.wait(1):
            if process.poll() is not None:
                process = spawn_worker()

    watcher = threading.Thread(target=replace_if_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        process.communicate()


def spawn_worker() -> subprocess.Popen[bytes]:
    # In a session of its own, Ctrl+C does not reach it; it stops when its input closes.
    arguments = [sys.executable, "-P", "-m", "xenoweb", "worker", "--until-input-ends"]
    return subprocess.Popen(arguments, stdin=subprocess.PIPE, start_new_session=True)
