"""Growing the study, and timing the site and its commands as real processes."""

import csv
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
from django.db import connection
from django.urls import reverse

from annotation.models import Member, Study
from annotation.people.members import experts_of
from annotation.people.tokens import create_token
from benchmarks.scale.pages import FIRST_SOURCE_ID, pages_of
from benchmarks.scale.study import add_work, copy_suggestions
from benchmarks.scale.table import Figures
from tests.support.cast import client_of
from tests.support.routes import furnish
from tests.support.site import XENOWEB, Site
from xenoweb.demo.study import account, set_up_demo

REPEATS = 3
SAVES_FOR_AN_EXPERT = 60
POSTS_IN_A_ROUND = 1000


@dataclass
class Browser:
    """One person's connection, signed in to the pages and the API."""

    site: Site
    member: Member

    def __post_init__(self) -> None:
        self.session = requests.Session()
        self.session.cookies["sessionid"] = client_of(self.member).cookies["sessionid"].value
        self.session.headers["Authorization"] = f"Bearer {create_token(user=self.member.user, name='Scale')}"

    def time(self, method: str, address: str, body: object = None) -> tuple[float, requests.Response]:
        start = time.perf_counter()
        response = self.session.request(method, self.site.url + address, json=body)
        seconds = time.perf_counter() - start
        if response.status_code != requests.codes.method_not_allowed:
            response.raise_for_status()
        return seconds, response


def measure(
    site: Site, new_site: Callable[[str], Site], texts: list[str], sizes: list[int]
) -> Iterator[Figures]:
    set_up_demo()
    study = Study.objects.get()
    arguments, demo_size = furnish(study), study.post_count
    for size in sizes:
        figures, before = Figures(size), study.post_count
        posts = site.folder / "posts.csv"
        write_posts(posts, texts, range(before, size))
        figures.commands["Import of the added posts"] = time_command(
            site, "import", posts, "--study", study.name
        )
        study.refresh_from_db()
        copy_suggestions(study, after=before, originals=demo_size)
        add_work(study, after=before)
        if connection.vendor == "postgresql":
            # As the server does by itself, within a minute.
            connection.cursor().execute("VACUUM ANALYZE")

        site.start_web()
        figures.pages = time_pages(site, study, arguments)
        figures.save_and_next = time_labelling(site, study)
        figures.rounds = time_rounds(site, study)
        site.stop()
        export = ("export", "--study", study.name, "--output", site.folder / f"{size}.jsonl")
        figures.commands["Export"] = time_command(site, *export)
        backup = site.folder / f"{size}.zip"
        figures.commands["Backup"] = time_command(site, "backup", backup)
        figures.commands["Restore"] = time_command(new_site(f"restored-{size}"), "restore", backup)
        yield figures


def write_posts(path: Path, texts: list[str], numbers: range) -> None:
    """The number keeps a repeated text from being a near-copy."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows((FIRST_SOURCE_ID + n, f"{texts[n % len(texts)]} {n}") for n in numbers)


def time_command(site: Site, *arguments: str | Path) -> tuple[float, float]:
    """Its seconds, and its peak memory in megabytes."""
    start, peak = time.perf_counter(), 0
    with (site.folder / "command.log").open("w") as log:
        process = psutil.Popen([*XENOWEB, *arguments], env=site.environment, stdout=log, stderr=log)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.SubprocessError(site.log("command"))
    return time.perf_counter() - start, peak / 1e6


def time_pages(site: Site, study: Study, arguments: dict[str, object]) -> dict[str, float]:
    pages = pages_of(study, arguments)
    browsers = {member: Browser(site, member) for member in {member for member, _ in pages.values()}}
    medians = {}
    for name, (member, address) in pages.items():
        seconds, responses = zip(
            *(browsers[member].time("GET", address) for _ in range(REPEATS)), strict=True
        )
        # The others take only writes.
        if responses[0].ok:
            medians[name] = statistics.median(seconds)
    return medians


def time_labelling(site: Site, study: Study) -> float:
    queue, labels = (reverse(name, args=[study.id]) for name in ("api-queue", "api-labels"))
    waits = []
    for expert in experts_of(study):
        browser = Browser(site, expert)
        post = browser.time("GET", queue)[1].json()["posts"][0]
        for _ in range(SAVES_FOR_AN_EXPERT):
            seconds, response = browser.time("POST", labels, {"post": post["id"], "value": "non-xenophobic"})
            waits.append(seconds)
            post = response.json()["next"]
    return statistics.median(waits)


def time_rounds(site: Site, study: Study) -> dict[str, float]:
    admin, address = Browser(site, account(study, "demo-admin")), reverse("api-batches", args=[study.id])
    plan = {"experts": [expert.id for expert in experts_of(study)], "posts": POSTS_IN_A_ROUND}
    return {
        f"Batches of {POSTS_IN_A_ROUND:,} posts, {how}": admin.time("POST", address, plan | options)[0]
        for how, options in (
            ("at random", {}),
            ("chosen by the model, with gold", {"strategy": "uncertain", "gold_each": 2}),
        )
    }
