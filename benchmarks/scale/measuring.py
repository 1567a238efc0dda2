"""Growing the study, and timing the site and its commands as real processes."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
from django.db import connection
from django.urls import reverse

from annotation.codebook.actions import add_questions
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.codebook.stored import codebook_of
from annotation.models import Member, Study, Suggestion
from annotation.people.members import experts_of
from annotation.people.tokens import create_token
from benchmarks.scale.pages import pages_of
from benchmarks.scale.study import (
    FIRST_SOURCE_ID,
    ORIGINALS,
    Original,
    add_work,
    copy_model_rows,
    write_posts,
)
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
        if method != "GET" or response.status_code >= requests.codes.internal_server_error:
            response.raise_for_status()
        return seconds, response


def measure(
    site: Site, new_site: Callable[[str], Site] | None, originals: list[Original], sizes: list[int]
) -> Iterator[Figures]:
    """Without `new_site` to restore into, there is no backup either."""
    set_up_demo()
    study = Study.objects.get()
    if not codebook_of(study):
        add_questions(study=study, by=None, questions=STARTER_QUESTIONS)
    arguments, demo_size, first_id = furnish(Study.objects.get()), study.post_count, study.last_post_id + 1
    posts, on_study = site.folder / "posts.csv", ("--study", study.name)
    write_posts(posts, originals, range(ORIGINALS))
    site.run("import", posts, *on_study)
    site.run("train", *on_study)
    study.refresh_from_db()
    assert not Suggestion.objects.lacking(study).exists()
    arguments["version"] = study.model_version
    for size in sizes:
        figures, before, last_id = Figures(size), study.post_count, study.last_post_id
        write_posts(posts, originals, range(before - demo_size, size - demo_size))
        figures.commands["Import of the added posts"] = time_command(site, "import", posts, *on_study)
        study.refresh_from_db()
        copy_model_rows(study, first_id, after=last_id)
        add_work(study, originals, first_id, new_posts=size - before)
        if connection.vendor == "postgresql":
            # As the server does by itself, within a minute.
            connection.cursor().execute("VACUUM ANALYZE")

        site.start_web()
        figures.pages = time_pages(site, study, arguments)
        figures.save_and_next = time_labelling(site, study)
        figures.rounds = time_rounds(site, study)
        site.stop()
        output = ("--output", site.folder / "output")
        for name, command in {
            "Export": ("export", *output),
            "Release of the labelled posts": (
                "export",
                "--release",
                "--with-text",
                "--labelled-only",
                *output,
            ),
            "Findings by month": ("findings", "--by", "month"),
            "Agreement": ("agreement",),
            "Erasing a post": ("erase", str(FIRST_SOURCE_ID + size // 2)),
        }.items():
            figures.commands[name] = time_command(site, *command, *on_study)
        if new_site:
            backup = site.folder / f"{size}.zip"
            figures.commands["Backup"] = time_command(site, "backup", backup)
            figures.commands["Restore"] = time_command(new_site(f"restored-{size}"), "restore", backup)
        yield figures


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
        if responses[0].ok:
            medians[name] = statistics.median(seconds)
        elif responses[0].status_code != requests.codes.method_not_allowed:
            print(f"Not timed: {address} answered {responses[0].status_code}", file=sys.stderr)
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
