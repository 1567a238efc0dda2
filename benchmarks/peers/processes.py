"""Installing a tool, and running and weighing its processes."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

LONGEST_SETTLING_SECONDS = 15


def install(requirements: Sequence[str], python: str, environment: Path) -> None:
    receipt = environment / "installed.txt"
    wanted = "\n".join([python, *requirements])
    if receipt.exists() and receipt.read_text() == wanted:
        return
    for step in (
        ["venv", "--clear", "--python", python, str(environment)],
        ["pip", "install", "--compile-bytecode", "--python", str(environment), *requirements],
    ):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *step], stdout=sys.stderr, check=True)
    receipt.write_text(wanted)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Processes:
    """What one tool runs. Each sees only the settings that it is given, so all start from their defaults."""

    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self.folder = folder
        self.log = folder / "log.txt"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **settings}
        self.running: dict[str, psutil.Popen] = {}

    def spawn(self, name: str, *command: str | Path) -> None:
        with self.log.open("a") as log:
            self.running[name] = psutil.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def run(self, *command: str | Path) -> None:
        self.spawn("setup", *command)
        if self.running["setup"].wait():
            self.check_alive()
        del self.running["setup"]

    def check_alive(self) -> None:
        for name, process in self.running.items():
            if process.poll() is not None:
                last_lines = " ".join(self.log.read_text().splitlines()[-3:])
                raise RuntimeError(f"The {name} process ended: {last_lines}")

    def family(self, *names: str) -> list[psutil.Process]:
        """These processes, or all, with their descendants."""
        parents = [self.running[name] for name in names or self.running]
        alive = [parent for parent in parents if parent.poll() is None]
        return [member for parent in alive for member in (parent, *parent.children(recursive=True))]

    def cpu_seconds(self) -> float:
        seconds = 0.0
        for member in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                times = member.cpu_times()
                seconds += times.user + times.system
        return seconds

    def settle(self) -> None:
        """Let workers finish starting, so that one step's tail is not timed in the next."""
        deadline = time.monotonic() + LONGEST_SETTLING_SECONDS
        while time.monotonic() < deadline:
            before = self.cpu_seconds()
            time.sleep(0.3)
            if self.cpu_seconds() - before < 0.025:
                return

    def stop(self) -> None:
        family = self.family()
        for member in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
        for process in self.running.values():
            process.wait()
        self.running.clear()


def resident_megabytes(processes: list[psutil.Process]) -> float:
    return sum(process.memory_info().rss for process in processes) / 1e6
