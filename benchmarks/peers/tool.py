"""What the benchmark asks of every tool."""

import csv
import io
from abc import ABC, abstractmethod
from pathlib import Path

import psutil
import requests
from playwright.sync_api import Page

from benchmarks.peers.client import Client, wait_for
from benchmarks.peers.processes import Processes, free_port

LABELS = ("xenophobic", "non-xenophobic")
Row = dict[str, str]


def csv_rows(content: bytes) -> list[Row]:
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


class Tool(ABC):
    """One installation, working on its newest project. Files of posts have the columns tweet_id and text."""

    name: str
    requirements: tuple[str, ...] = ()
    python = "3.14"
    # What a person presses to give the first label and see the next post, and where that post is.
    keys: tuple[str, ...]
    text_selector: str
    # The exported column that holds the ids that `next_post` returns.
    id_column: str

    def __init__(self, folder: Path, environment: Path) -> None:
        self.folder = folder
        self.programs = environment / "bin"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = Processes(folder, self.settings())

    def start(self) -> None:
        """Return once the first page is served."""
        self.spawn()
        wait_for(self.is_serving, pause=0.01)

    def is_serving(self) -> bool:
        self.processes.check_alive()
        try:
            return Client(self.url).get("/").ok
        except requests.ConnectionError:
            return False

    def web_processes(self) -> list[psutil.Process]:
        return self.processes.family("web")

    def settings(self) -> dict[str, str]:
        """Environment variables."""
        return {}

    @abstractmethod
    def spawn(self) -> None:
        """Start the process "web", and any workers."""

    @abstractmethod
    def set_up(self) -> None:
        """From an empty folder to a tool that can make projects."""

    @abstractmethod
    def create_project(self, people: int, posts: int) -> None:
        """An empty project with two labels, in which each post is to be labelled once."""

    @abstractmethod
    def import_posts(self, path: Path) -> None:
        """Return once the posts are stored and can be read."""

    @abstractmethod
    def count_posts(self) -> int: ...

    @abstractmethod
    def import_labelled_posts(self, path: Path) -> None:
        """By any route, since it is not timed. The file also has the column label."""

    @abstractmethod
    def hand_out(self) -> list[Client]:
        """Share all posts among the project's people, and return them signed in."""

    @abstractmethod
    def next_post(self, person: Client) -> str:
        """The id of the post that this person should label now."""

    @abstractmethod
    def save_and_next(self, person: Client, post: str) -> str:
        """Give the first label with the requests that the tool's own page makes."""

    @abstractmethod
    def open_labelling_page(self, page: Page, person: Client) -> None: ...

    @abstractmethod
    def export(self) -> bytes:
        """The project as CSV, in whatever wrapping the tool gives it."""

    def labelled_rows(self, export: bytes) -> list[Row]:
        """One row for each label."""
        return csv_rows(export)
