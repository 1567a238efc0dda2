"""Users have no compiler, so every pinned package needs a wheel for their computer."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# A platform, the oldest macOS on it, and the Pythons that the README promises there.
COMPUTERS = [
    ("x86_64-manylinux_2_28", "", PYTHONS),
    ("aarch64-manylinux_2_28", "", PYTHONS),
    ("x86_64-pc-windows-msvc", "", PYTHONS),
    ("aarch64-apple-darwin", "14.0", PYTHONS),
    ("aarch64-apple-darwin", "13.0", PYTHONS[:-1]),
    ("x86_64-apple-darwin", "13.0", PYTHONS[:-1]),
]


@pytest.mark.skipif(not os.environ.get("CI"), reason="It needs the network, so only CI runs it")
@pytest.mark.parametrize(
    ("platform", "macos", "python"),
    [(platform, macos, python) for platform, macos, pythons in COMPUTERS for python in pythons],
)
def test_every_package_is_pinned_and_has_a_wheel(platform, macos, python):
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-c", "constraints.txt"]
    options = ["--python-platform", platform, "--python-version", python, "--only-binary", ":all:"]
    done = subprocess.run(
        [*command, *options, "--quiet", "--no-annotate", "--no-header"],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos or "13.0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    pins = {line.split()[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    assert set(done.stdout.split()) <= pins
