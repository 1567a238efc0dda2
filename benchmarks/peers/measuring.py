"""The steps that every tool goes through."""

import statistics
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import requests

from benchmarks.peers.browser import label_by_keyboard
from benchmarks.peers.client import Client
from benchmarks.peers.posts import Posts
from benchmarks.peers.processes import install, resident_megabytes
from benchmarks.peers.tool import Row, Tool

WARM_UPS = 3
LABELS = 200
KEYBOARD_LABELS = 25
REPEATS = 3
CROWD = 5
CROWD_LABELS_EACH = 30
CROWD_POSTS = 1_000


@dataclass
class Results:
    """A figure that could not be measured is absent, and `failures` says why."""

    figures: dict[str, float] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def expect(what: str, found: int, wanted: int) -> None:
    if found != wanted:
        raise RuntimeError(f"Found {found:,} {what}, not {wanted:,}.")


class Trial:
    def __init__(self, tool: Tool, posts: Posts) -> None:
        self.tool = tool
        self.posts = posts
        self.results = Results()
        self.figures = self.results.figures

    def run(self) -> Results:
        try:
            with self.step("starting"):
                if self.tool.requirements:
                    install(self.tool.requirements, self.tool.python, self.tool.programs.parent)
                self.tool.set_up()
                with self.step("the small project"):
                    self.small_project()
                with self.step("several people at once"):
                    self.crowd()
                with self.step("export"):
                    self.export()
                with self.step("the large project"):
                    self.large_project()
        finally:
            self.tool.processes.stop()
        return self.results

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        print(f"{time.strftime('%X')} {self.tool.name}: {name}", file=sys.stderr)
        try:
            yield
        except Exception as error:  # A tool may fail in any way, and the other steps still count.
            traceback.print_exc()
            self.results.failures.append(f"{self.tool.name} failed in {name}: {error!r:.400}")

    def fill_project(self, people: int, posts: int) -> float:
        """Return the seconds that the import took."""
        path = self.posts.file(posts)
        self.tool.create_project(people, posts)
        self.tool.processes.settle()
        seconds = seconds_for(lambda: self.tool.import_posts(path))
        expect("imported posts", self.tool.count_posts(), posts)
        return seconds

    def stored_labels(self) -> list[Row]:
        return self.tool.labelled_rows(self.tool.export())

    def small_project(self) -> None:
        tool = self.tool
        self.fill_project(1, self.posts.small)
        # Restarting first keeps what the import left behind out of the memory figures.
        self.figures["restart"] = statistics.median(self.restart() for _ in range(REPEATS))
        [person] = tool.hand_out()
        self.figures["save_small"] = self.save_and_next(person)
        self.figures["web_memory"] = resident_megabytes(tool.web_processes())
        self.figures["all_memory"] = resident_megabytes(tool.processes.family())
        with self.step("the keyboard"):
            keyboard = label_by_keyboard(tool, person, KEYBOARD_LABELS)
            expect("stored labels", len(self.stored_labels()), WARM_UPS + LABELS + KEYBOARD_LABELS)
            self.figures["key_to_text"] = keyboard.milliseconds
            self.figures["keys"] = len(tool.keys)
            self.figures["script"] = keyboard.script_bytes / 1e6

    def large_project(self) -> None:
        self.figures["import"] = self.fill_project(1, self.posts.large)
        [person] = self.tool.hand_out()
        self.figures["save_large"] = self.save_and_next(person)

    def restart(self) -> float:
        self.tool.processes.stop()
        return seconds_for(self.tool.start)

    def save_and_next(self, person: Client) -> float:
        """The median, in milliseconds."""
        self.tool.processes.settle()
        seen = [self.tool.next_post(person)]
        times = [
            seconds_for(lambda: seen.append(self.tool.save_and_next(person, seen[-1])))
            for _ in range(WARM_UPS + LABELS)
        ]
        expect("different posts", len(set(seen)), len(seen))
        return 1000 * statistics.median(times[WARM_UPS:])

    def export(self) -> None:
        count = self.posts.small
        self.tool.create_project(1, count)
        self.tool.import_labelled_posts(self.posts.file(count, labelled=True))
        self.tool.processes.settle()
        exports: list[bytes] = []
        times = [seconds_for(lambda: exports.append(self.tool.export())) for _ in range(REPEATS)]
        rows = self.tool.labelled_rows(exports[-1])
        expect("exported labels", len(rows), count)
        self.figures["export"] = statistics.median(times)
        if not all(row.get("text") for row in rows):
            self.results.remarks["export"] = "without text"

    def crowd(self) -> None:
        self.fill_project(CROWD, CROWD_POSTS)
        people = self.tool.hand_out()
        self.tool.processes.settle()
        with ThreadPoolExecutor(CROWD) as pool:
            acknowledged = [post for posts in pool.map(self.label_in_crowd, people) for post in posts]
        stored = [row[self.tool.id_column] for row in self.stored_labels()]
        faults = {
            "errors": CROWD * CROWD_LABELS_EACH - len(acknowledged),
            "duplicates": len(stored) - len(set(stored)),
            "lost": len(set(acknowledged) - set(stored)),
        }
        self.figures["faults"] = sum(faults.values())
        self.results.remarks["faults"] = ", ".join(
            f"{kind}: {count}" for kind, count in faults.items() if count
        )

    def label_in_crowd(self, person: Client) -> list[str]:
        """Return the posts that were saved without an error. After one, the person reloads."""
        acknowledged = []
        post = None
        for _ in range(CROWD_LABELS_EACH):
            try:
                post = post or self.tool.next_post(person)
                following = self.tool.save_and_next(person, post)
            except requests.RequestException as error:
                print(f"{self.tool.name}: {error}", file=sys.stderr)
                post = None
            else:
                acknowledged.append(post)
                post = following
        return acknowledged
