"""Time features and scoring of new posts on one Celery worker and on two, which share no disk.

python -m benchmarks.workers --data FOLDER [--posts N]

Each worker is held to a core of its own, as if on its own computer. That needs Linux and two cores.
"""

import argparse
import csv
import os
import tempfile
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import django
import psutil

from tests.support.servers import Postgres, Redis, wait_until
from tests.support.site import DEMO_POSTS, Site


def copy_posts(source: Path, target: Path, count: int) -> None:
    with (
        source.open(encoding="utf-8", newline="") as old,
        target.open("w", encoding="utf-8", newline="") as new,
    ):
        csv.writer(new).writerows(islice(csv.reader(old), count + 1))


def megabytes(process_id: int) -> float:
    """A worker with the process that runs its jobs."""
    worker = psutil.Process(process_id)
    return sum(member.memory_info().rss for member in [worker, *worker.children(recursive=True)]) / 1e6


def measure(site: Site, posts: Path, workers: int) -> str:
    """A row of the table. The time includes each worker's loading of the language models."""
    from annotation.models import Job, Study, Suggestion, Worker
    from modeling.site.schedule import score_when_due

    name = f"With {workers}"
    site.run("import", DEMO_POSTS, "--study", name)
    site.run("train", "--study", name)
    site.run("import", posts, "--study", name)
    study = Study.objects.get(name=name)
    unscored = study.post_count - Suggestion.objects.of(study).count()

    Worker.objects.all().delete()
    for core in psutil.Process().cpu_affinity()[:workers]:
        service = f"worker-{core}-of-{workers}"
        site.start_service(service, "worker")
        psutil.Process(site.processes[service].pid).cpu_affinity([core])
    wait_until(lambda: Worker.objects.count() == workers, "the workers")
    start, peak = time.perf_counter(), 0.0
    score_when_due()
    job = study.jobs.get(kind="score-new")
    while not job.finished:
        peak = max(peak, *(megabytes(process.pid) for process in site.processes.values()))
        time.sleep(0.2)
        job.refresh_from_db()
    seconds = time.perf_counter() - start
    site.stop()
    if job.state == Job.State.FAILED or Suggestion.objects.of(study).count() != study.post_count:
        raise SystemExit(f"Some posts were not scored. {job.error}")
    return f"| {workers} | {unscored:,} | {seconds:.1f} s | {unscored / seconds:.0f} | {peak:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The folder with tweets-100k.csv.")
    parser.add_argument("--posts", type=int, default=8000)
    options = parser.parse_args()
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        postgres = Postgres()
        cleanup.callback(postgres.remove)
        redis = Redis()
        cleanup.callback(redis.stop)
        site = Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
        cleanup.callback(site.stop)
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="xenoweb.settings")
        django.setup()

        posts = site.folder / "posts.csv"
        copy_posts(options.data / "tweets-100k.csv", posts, options.posts)
        print("| Workers, one core each | Posts | Time | Posts a second | Peak memory of a worker |")
        print("| ---: | ---: | ---: | ---: | ---: |")
        for workers in (1, 2):
            print(measure(site, posts, workers), flush=True)


if __name__ == "__main__":
    main()
