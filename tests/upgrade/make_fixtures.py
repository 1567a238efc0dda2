"""Freeze this release's database, backup, study archive and model file, which every later release must open.

Run `python -m tests.upgrade.make_fixtures` once for a release, and commit the new folder.
"""

import csv
import json
import lzma
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support.site import DEMO_POSTS, Site

FIXTURES = Path(__file__).with_name("fixtures")
STUDY = "Frozen"
LABELLED_POSTS = 120
UNLABELLED_POSTS = 20


def write_posts(path):
    with DEMO_POSTS.open(encoding="utf-8", newline="") as demo:
        rows = list(csv.DictReader(demo))[: LABELLED_POSTS + UNLABELLED_POSTS]
    rows = [
        row
        | {"date": f"2024-03-{1 + number % 28:02}", "place": "north" if number % 3 else "south"}
        | {"context": "" if number % 5 else "A made-up earlier post"}
        for number, row in enumerate(rows)
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows[:LABELLED_POSTS] + [row | {"label": ""} for row in rows[LABELLED_POSTS:]])


def call(site, function):
    """Run a function of `tests.upgrade.study` in the site, and return its result."""
    return json.loads(
        site.python(f"import json, tests.upgrade.study as s; print(json.dumps(s.{function}()))")
    )


def make_fixtures(folder):
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(scratch)
        posts, backup, database = (site.folder / name for name in ("posts.csv", "backup.zip", "copy.sqlite3"))
        write_posts(posts)
        site.run("import", posts, "--study", STUDY, "--context-column", "context")
        call(site, "add_work")
        site.run("train", "--study", STUDY)
        site.run("sample", "--study", STUDY, "--posts", 5, "--seed", 0, "-o", site.folder / "sample.csv")
        site.run("archive", site.folder / "archive.zip", "--study", STUDY)
        site.run("backup", backup)
        with closing(sqlite3.connect(site.folder / "home" / "xenoweb.sqlite3")) as live:
            live.execute("VACUUM INTO ?", [str(database)])
        files = {
            "database.sqlite3": database.read_bytes(),
            "backup.zip": backup.read_bytes(),
            "archive.zip": (site.folder / "archive.zip").read_bytes(),
            "model.json": call(site, "model_file").encode(),
            "expected.json": json.dumps(call(site, "contents")).encode(),
        }
    folder.mkdir(parents=True)
    for name, data in files.items():
        (folder / f"{name}.xz").write_bytes(lzma.compress(data))


if __name__ == "__main__":
    target = FIXTURES / version("xenoweb")
    if target.exists():
        raise SystemExit(f"{target} exists. Frozen fixtures are never made again.")
    make_fixtures(target)
    print(f"Wrote {target}")
