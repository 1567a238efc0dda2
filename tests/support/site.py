"""A Xenoweb installation, driven through its command as real processes."""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.servers import free_port, listening, wait_until

XENOWEB = [sys.executable, "-m", "xenoweb"]
DEMO_POSTS = Path(__file__).parents[2] / "xenoweb" / "demo" / "posts.csv"


class Site:
    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.environment = inherited | {"XENOWEB_HOME": str(self.folder / "home"), **environment}
        self.processes = {}

    def run(self, *arguments, check=True):
        command = [*XENOWEB, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, encoding="utf-8")
        assert not (check and done.returncode), done.stderr
        return done

    def python(self, code):
        """Run code against this site's database, and return what it prints."""
        command = [sys.executable, "-c", f"import django; django.setup()\n{code}"]
        environment = self.environment | {"DJANGO_SETTINGS_MODULE": "xenoweb.settings"}
        return subprocess.check_output(command, env=environment, encoding="utf-8")

    def spawn(self, name, *arguments, **environment):
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*XENOWEB, *arguments], env=self.environment | environment, stdout=log, stderr=log
            )

    def start_web(self, *options):
        greetings = self.log("web").count("is running")
        self.spawn("web", "start", "--port", str(self.port), *options)

        def serving():
            assert self.processes["web"].poll() is None, self.log("web")
            return self.log("web").count("is running") > greetings and listening(self.port)

        wait_until(serving, "the web server")

    def start_service(self, name, command):
        """A Celery worker or beat, with a home of its own since they share no disk."""
        self.spawn(name, command, XENOWEB_HOME=str(self.folder / name))

    def start(self, *options):
        self.start_web(*options)
        if "REDIS_URL" in self.environment:
            self.start_service("worker", "worker")
            self.start_service("beat", "beat")

    def log(self, name):
        path = self.folder / f"{name}.log"
        return path.read_text() if path.exists() else ""

    def first_admin_link(self):
        return wait_until(lambda: re.search(r"http\S+/join/\S+", self.log("web")), "the link")[0]

    def kill(self, name):
        """SIGKILL for a process that we started, and for its children."""
        process = self.processes.pop(name)
        with contextlib.suppress(psutil.NoSuchProcess):
            family = psutil.Process(process.pid)
            for member in [family, *family.children(recursive=True)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()

    def stop(self):
        for name in list(self.processes):
            self.kill(name)
