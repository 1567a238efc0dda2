"""Users have no compiler, so every pinned package needs a wheel for their computer."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON = (ROOT / ".python-version").read_text().strip()
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
]


@pytest.mark.skipif(not os.environ.get("CI"), reason="It needs the network, so only CI runs it")
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_package_is_pinned_and_has_a_wheel(platform):
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-c", "constraints.txt"]
    options = ["--python-platform", platform, "--python-version", PYTHON, "--only-binary", ":all:"]
    done = subprocess.run(
        [*command, *options, "--quiet", "--no-annotate", "--no-header"],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    pins = {line.split()[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    assert set(done.stdout.split()) <= pins
