import logging
import threading
from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection

logger = logging.getLogger(__name__)


class Pulse(threading.Thread):
    """Repeats a database call in the background, and carries on through a database outage."""

    def __init__(
        self, beat: Callable[[], object], seconds: float | None = None, at_once: bool = False
    ) -> None:
        super().__init__(daemon=True)
        self.beat = beat
        self.seconds = seconds or settings.JOB_SILENCE.total_seconds() / 8
        self.at_once = at_once
        self.stopped = threading.Event()

    def run(self) -> None:
        pause = 0 if self.at_once else self.seconds
        while not self.stopped.wait(pause):
            pause = self.seconds
            try:
                self.beat()
            except Error as error:
                logger.warning("The database missed a heartbeat: %s", error)
                connection.close()
        connection.close()

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self.join()
