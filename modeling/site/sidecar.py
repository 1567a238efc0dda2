"""A process that reads and judges texts for the web process, which must load no language model itself.

A job would wait behind a retrain, and someone who tries a text expects the answer at once. So the web process
starts this module on first need, and they talk in lines of JSON. It ends when its input closes.
"""

import atexit
import os
import subprocess
import sys
import threading
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import orjson

from annotation.errors import Refused
from modeling import features

if TYPE_CHECKING:
    from modeling.features import PostFeatures

# Each holds one of the server's threads, and labels need the others.
MOST_WAITING = 12
IDLE_SECONDS = 900


class Sidecar:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.places = threading.Semaphore(MOST_WAITING)
        self.turn = threading.RLock()
        self.idle = threading.Timer(IDLE_SECONDS, self.stop)
        atexit.register(self.stop)

    def predict(self, model_json: str, text: str) -> dict[str, Any]:
        """The fields of the model's `Prediction`."""
        return self.ask("predict", model_json, text)

    def extract(self, texts: Sequence[str], reader: str) -> list[PostFeatures]:
        return [
            features.PostFeatures.from_bytes(b64decode(data)) for data in self.ask("extract", texts, reader)
        ]

    def ask(self, *question: object) -> Any:
        if not self.places.acquire(blocking=False):
            raise Refused("The model is busy with other people's texts. Try again in a moment.")
        try:
            with self.turn:
                answer = self.exchange(orjson.dumps(question))
        finally:
            self.places.release()
        if "refusal" in answer:
            raise Refused(answer["refusal"])
        return answer["result"]

    def exchange(self, question: bytes) -> dict[str, Any]:
        self.idle.cancel()
        if self.process is None or self.process.poll() is not None:
            self.stop()
            command = [sys.executable, "-P", "-m", __name__]
            # In a session of its own, Ctrl+C does not reach it.
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.write(question + b"\n")
            self.process.stdin.flush()
        if not (line := self.process.stdout.readline()):
            self.stop()
            raise Refused("The model stopped while it read this text. The server's log says more.")
        self.idle = threading.Timer(IDLE_SECONDS, self.stop)
        self.idle.daemon = True
        self.idle.start()
        return orjson.loads(line)

    def stop(self) -> None:
        """Give its memory back. The next text starts it again."""
        with self.turn:
            if self.process:
                self.process.communicate()
                self.process = None


def serve() -> None:
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    from modeling.recipes import Model

    parse = lru_cache(maxsize=2)(Model.from_json)

    def predict(model_json: str, text: str) -> Any:
        return asdict(parse(model_json).predict_texts([text])[0])

    def extract(texts: list[str], reader: str) -> Any:
        return [b64encode(post.to_bytes()).decode() for post in features.extract(texts, reader)]

    for line in sys.stdin.buffer:
        task, *arguments = orjson.loads(line)
        try:
            answer = {"result": (predict if task == "predict" else extract)(*arguments)}
        except features.MissingResource as missing:
            answer = {"refusal": str(missing)}
        answers.write(orjson.dumps(answer) + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve()
