"""Time the overview, agreement, backup and restore on one large made-up study.

python -m benchmarks.figures_and_backup --data FOLDER [--posts N] [--labels N] [--experts N] [--sqlite]
"""

import argparse
import csv
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from itertools import cycle
from pathlib import Path

import django
import psutil

from tests.support.servers import Postgres
from tests.support.site import XENOWEB, Site

DISCIPLINES = ("psychology", "sociology", "international relations")
PAGES = ("dashboard", "api-overview", "agreement", "api-agreement")


def add_posts(study, texts: list[str], count: int) -> None:
    from django.db import transaction

    from annotation.bulk import insert_rows
    from annotation.models import Post

    rows = ((study.id, f"id:{n}", str(n), n, texts[n % len(texts)]) for n in range(count))
    with transaction.atomic():
        insert_rows(Post, ["study", "key", "source_id", "fingerprint", "text"], rows)
    study.last_post_id = study.post_count = count
    study.save()


def add_work(study, admin, expert_count: int, label_count: int) -> None:
    """Two labels for each post, all from the last two weeks. Some posts are decided, and some are gold."""
    from django.utils import timezone

    from annotation.models import Assignment, Batch, Decision, Label, Post
    from annotation.posts.state import refresh_states
    from tests.support.cast import join

    chance, now = random.Random(0), timezone.now()
    batches = []
    for number, discipline in zip(range(1, expert_count + 1), cycle(DISCIPLINES)):
        expert = join(study, f"Expert {number}", "expert", discipline=discipline)
        batches.append(Batch.objects.create(study=study, number=number, expert=expert, due=now.date()))
    post_ids = chance.sample(range(1, study.post_count + 1), label_count // 2)
    for start in range(0, len(post_ids), 1000):
        posts = list(Post.objects.filter(id__in=post_ids[start : start + 1000]))
        assignments, labels, decisions = [], [], []
        for post in posts:
            truth = "xenophobic" if chance.random() < 0.15 else "non-xenophobic"
            gold = truth if chance.random() < 0.02 else ""
            common = {"study": study, "post": post, "guidelines_version": 1, "seconds": 9}
            for batch in chance.sample(batches, 2):
                value = chance.choices([truth, "xenophobic", "non-xenophobic", "unsure"], [85, 5, 8, 2])[0]
                when = now - timedelta(days=13 * chance.random())
                labels.append(
                    Label(**common, rater=batch.expert, value=value, gold=bool(gold), created_at=when)
                )
                assignments.append(
                    Assignment(batch=batch, expert=batch.expert, post=post, state="labelled", gold_label=gold)
                )
            if chance.random() < 0.1:
                decisions.append(Decision(**common, reviewer=admin, value=truth))
        for model, rows in ((Assignment, assignments), (Label, labels), (Decision, decisions)):
            model.objects.bulk_create(rows)
        refresh_states(posts)


def time_pages(admin) -> None:
    from django.urls import reverse

    from tests.support.cast import client_of

    client = client_of(admin)
    for name in PAGES:
        seconds = []
        for _ in range(7):
            start = time.perf_counter()
            assert client.get(reverse(name, args=[admin.study_id])).status_code == 200
            seconds.append(time.perf_counter() - start)
        print(f"{name}: {statistics.median(seconds) * 1000:.0f} ms")


def time_command(site: Site, *arguments: str) -> None:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*XENOWEB, *arguments], env=site.environment, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    assert process.returncode == 0
    print(f"{arguments[0]}: {time.perf_counter() - start:.1f} s, {peak / 1e6:.0f} MB of memory")


def build_study(options: argparse.Namespace):
    from django.db import connection

    from annotation.studies.actions import create_study
    from tests.support.cast import join
    from xenoweb.upgrade import migrate

    migrate()
    with (options.data / "tweets-100k.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    study = create_study(name="Large")
    admin = join(study, "Admin", "admin", "reviewer")
    add_posts(study, texts, options.posts)
    add_work(study, admin, options.experts, options.labels)
    if connection.vendor == "postgresql":
        # As the server does by itself, within a minute.
        connection.cursor().execute("VACUUM ANALYZE")
    return admin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=100_000)
    parser.add_argument("--experts", type=int, default=50)
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        first, second = (Site(folder / name, DATABASE_URL="") for name in ("first", "second"))
        if not options.sqlite:
            server = Postgres()
            cleanup.callback(server.remove)
            for site in (first, second):
                site.environment["DATABASE_URL"] = server.new_database()
        os.environ.update(first.environment, DJANGO_SETTINGS_MODULE="xenoweb.settings")
        django.setup()
        time_pages(build_study(options))
        time_command(first, "backup", str(folder / "site.zip"))
        time_command(second, "restore", str(folder / "site.zip"))


if __name__ == "__main__":
    main()
