"""The command on a Windows Python under Wine. `.ci/windows` builds that, and says how to call it."""

import json
import os
import shlex
import subprocess
import urllib.request
from itertools import takewhile
from pathlib import Path

import pytest

from tests.support.servers import free_port, listening, wait_until
from tests.support.site import DEMO_POSTS

ROOT = Path(__file__).parents[2]
DEMO = "Demo (model-written)"
PYTHON = shlex.split(os.environ.get("XENOWEB_TEST_WINDOWS_PYTHON", ""))
pytestmark = pytest.mark.skipif(not PYTHON, reason="Only .ci/windows has a Windows Python")


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """How to start the command. Its output is a pipe, so Windows encodes it in cp1252."""
    home = tmp_path_factory.mktemp("windows")
    return {"cwd": ROOT, "env": os.environ | {"XENOWEB_HOME": f"Z:{home}"}, "stdin": subprocess.DEVNULL}


def run(windows, *arguments, check=True):
    command = [*PYTHON, "-m", "xenoweb", *map(str, arguments)]
    done = subprocess.run(command, **windows, capture_output=True, timeout=600)
    assert not (check and done.returncode), done.stderr.decode(errors="replace")
    return done


def test_labels_go_in_and_come_out(windows, tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text("id,text,annotator,label\n1,Żółw 🙂,Łucja,1\n1,Żółw 🙂,Rater 2,0\n", encoding="utf-8")
    run(windows, "import", f"Z:{file}", "--study", "Small")
    assert "Łucja".encode() in run(windows, "agreement", "--study", "Small").stdout
    [line] = run(windows, "export", "--study", "Small", "--format", "jsonl").stdout.splitlines()
    assert json.loads(line)["text"] == "Żółw 🙂"
    run(windows, "backup", f"Z:{tmp_path / 'backup.zip'}")
    assert (tmp_path / "backup.zip").stat().st_size


def test_the_demo_trains_and_is_served_and_a_busy_port_is_noticed(windows, tmp_path):
    port = free_port()
    command = [*PYTHON, "-m", "xenoweb", "start", "--demo", "--port", str(port)]
    # Under Wine, Python cannot write its output straight to a file.
    site = subprocess.Popen(command, **windows, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    try:
        said = list(takewhile(lambda line: b"is running" not in line, site.stdout))
        assert listening(port), said
        assert urllib.request.urlopen(f"http://127.0.0.1:{port}/sign-in/").status == 200
        assert b"Try another --port" in run(windows, "start", "--port", port, check=False).stderr
        (tmp_path / "new.csv").write_text("text\nSend them all back\n", encoding="utf-8")
        run(windows, "import", f"Z:{tmp_path / 'new.csv'}", "--study", DEMO)
        # It is refused until the site's worker has scored the new post.
        export = ("export", "--study", DEMO, "--format", "jsonl", "--explanations")
        wait_until(lambda: run(windows, *export, check=False).returncode == 0, "the worker", 300)
        opinions = run(windows, "predict", f"Z:{DEMO_POSTS}", "--study", DEMO).stdout.splitlines()
        assert {json.loads(line)["label"] for line in opinions} >= {"xenophobic", "non-xenophobic"}
    finally:
        site.kill()
        site.wait()
