"""The one HTTP client that every tool is timed with."""

import time
from collections.abc import Callable
from typing import Any

import requests

Json = dict[str, Any]

PATIENCE_SECONDS = 300
PASSWORD = "a benchmark's password"


class Client(requests.Session):
    """One person: a session cookie, a CSRF token, and a new connection for each request."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.trust_env = False
        self.headers["Connection"] = "close"

    def request(self, method: str, path: str, **options: Any) -> requests.Response:  # type: ignore[override]
        if token := self.cookies.get("csrftoken"):
            self.headers["X-CSRFToken"] = token
        response = super().request(method, self.url + path, timeout=PATIENCE_SECONDS, **options)
        response.raise_for_status()
        return response

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        # Some servers close without saying so, which would leave a dead connection in the pool.
        self.close()
        return super().send(request, **options)

    def submit(self, path: str, **fields: str) -> None:
        """Open a form and send it. An accepted form redirects."""
        self.get(path)
        if not self.post(path, data=fields).history:
            raise RuntimeError(f"The form at {path} was refused.")


def wait_for[T](answer: Callable[[], T | None], pause: float = 0.05) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := answer()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"No answer in {PATIENCE_SECONDS} seconds.")
        time.sleep(pause)
    return result
