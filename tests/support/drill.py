"""Breaking a running site in the middle of its work, and checking what is left."""

import errno
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
import requests

from tests.support.crowd import enrol, labelling
from tests.support.servers import wait_until
from tests.support.site import DEMO_POSTS

IMPORT_ROWS = 20_000
ACTIVITIES = ("labelling", "import", "training", "export")
FINISHED_AT = "from annotation.models import Job; print(Job.objects.get(id={id}).finished_at.timestamp())"


class Drill:
    """Experts label throughout. `postgres` and `redis` are given for a team site."""

    def __init__(self, site, postgres=None, redis=None):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.faults = {"web": self.kill_web, "worker": self.kill_worker}
        if postgres:
            self.faults |= {"redis": self.kill_redis, "postgres": self.crash_postgres}
        self.outcomes = Counter()
        self.imported = 0

    @contextmanager
    def running(self, posts):
        site = self.site
        site.environment["XENOWEB_JOB_SILENCE"] = "4"
        site.run("import", DEMO_POSTS, "--study", "Training")
        site.start()
        [self.trainer], [self.importer] = enrol(site, "Training"), enrol(site, "Imports")
        self.lead, *experts = enrol(site, "Labels", experts=3)
        self.lead.finished(self.lead.start_import(IMPORT_ROWS))
        self.lead.hand_out(experts, posts)
        with labelling(site, experts, pause=0.2, patient=True) as labellers:
            yield self
        self.outcomes["labels acknowledged, each stored once"] = sum(
            len(one.acknowledged) for one in labellers
        )

    def strike(self, fault, activity, delay=0):
        """Strike once the activity is under way. True if the fault fell before its end."""
        with getattr(self, f"during_{activity}")() as job:
            time.sleep(delay)
            struck_at = time.time()
            self.faults[fault]()
        self.outcomes[f"faults: {fault}"] += 1
        interrupted = job is None or float(self.site.python(FINISHED_AT.format(**job))) > struck_at
        self.outcomes["faults that fell after their job had ended"] += not interrupted
        return interrupted

    def interrupt(self, fault, activity):
        """A job may end in the instant before the fault, and then nothing was tested."""
        assert any(self.strike(fault, activity) for _ in range(5)), f"No {activity} was interrupted."

    def under_way(self, admin, job):
        def started():
            return admin.insist("GET", f"jobs/{job['id']}/").json()["state"] != "queued"

        wait_until(started, f"the start of: {job['title']}")
        return job

    def kill_web(self):
        """Only the server itself: its worker has to notice and leave."""
        web = self.site.processes.pop("web")
        children = psutil.Process(web.pid).children()
        web.kill()
        web.wait()
        wait_until(lambda: not any(map(alive, children)), "the embedded worker to stop")
        self.site.start_web()

    def kill_worker(self):
        if self.postgres:
            self.site.kill("worker")
            self.site.start_service("worker", "worker")
        else:
            web = psutil.Process(self.site.processes["web"].pid)
            wait_until(lambda: list(filter(alive, web.children())), "a worker")[0].kill()

    def kill_redis(self):
        self.redis.stop()
        time.sleep(1)
        self.redis.start()

    def crash_postgres(self):
        self.postgres.stop()
        self.postgres.start()

    @contextmanager
    def during_labelling(self):
        yield

    @contextmanager
    def during_import(self):
        job = self.importer.start_import(IMPORT_ROWS)
        yield self.under_way(self.importer, job)
        assert self.visible_posts() in (self.imported, self.imported + IMPORT_ROWS)
        if self.ends_well(self.importer, job, "imports"):
            self.imported += IMPORT_ROWS
        assert self.visible_posts() == self.imported

    @contextmanager
    def during_training(self):
        job = self.trainer.start_retraining()
        yield self.under_way(self.trainer, job)
        self.check_model_is_whole()
        self.ends_well(self.trainer, job, "retrains")
        self.check_model_is_whole()

    @contextmanager
    def during_export(self):
        download = self.lead.insist("GET", "export/?format=jsonl", stream=True)
        yield
        try:
            assert len(download.content.splitlines()) == IMPORT_ROWS
            self.outcomes["exports whole"] += 1
        except requests.RequestException:
            self.outcomes["exports visibly broken off"] += 1

    def ends_well(self, admin, job, kind):
        job = admin.finished(job)
        assert job["state"] == "done" or "database or the disk" in job["error"], job["error"]
        self.outcomes[
            f"{kind} {'finished' if job['state'] == 'done' else 'failed with a clear message'}"
        ] += 1
        return job["state"] == "done"

    def visible_posts(self):
        """The study's own count, once the list of posts is seen to end just there."""
        before = self.importer.insist("GET", "").json()["post_count"]
        around = [max(before, 1), before + 1]
        found = [
            self.importer.insist("GET", f"posts/?page_size=1&page={n}").json()["results"] for n in around
        ]
        if self.importer.insist("GET", "").json()["post_count"] == before:
            assert list(map(len, found)) == [min(before, 1), 0]
        return before

    def check_model_is_whole(self):
        if self.trainer.insist("GET", "").json()["model_version"]:
            posts = self.trainer.insist("GET", "posts/?page_size=1000").json()["results"]
            for post in (posts[0], posts[-1]):
                assert self.trainer.insist("GET", f"posts/{post['id']}/explanation/").json()["model_version"]


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def small_disk(folder, megabytes=200):
    """Mount a little file system on `folder`, which needs root. Yields a fault that fills it for a while."""
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder], check=True)

    def fill():
        ballast = folder / "ballast"
        with ballast.open("wb", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(2**20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
        time.sleep(5)
        ballast.unlink()

    try:
        yield fill
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
