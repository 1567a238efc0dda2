"""Time labelling, every page, batches, import, export, backup and restore as one study grows.

python -m benchmarks.scale --data FOLDER [--posts N ...] [--sqlite]
"""

import argparse
import csv
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django

from benchmarks.scale.table import markdown
from tests.support.servers import Postgres
from tests.support.site import Site

SMALLEST = 10_000
NOTE = """\
The posts are imported tweets. There is a made-up label for every tenth post, from five experts.
The model is the demo's. Its suggestions are copied to every post by SQL, and the added posts have no
stored features, because computing them for a million posts takes about an hour."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The folder with tweets-100k.csv.")
    parser.add_argument("--posts", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    if min(options.posts) < SMALLEST:
        parser.error(f"With fewer than {SMALLEST:,} posts the experts run out of work.")
    with (options.data / "tweets-100k.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        server = None if options.sqlite else Postgres()
        if server:
            cleanup.callback(server.remove)

        def new_site(name: str) -> Site:
            return Site(folder / name, DATABASE_URL=server.new_database() if server else "", REDIS_URL="")

        site = new_site("growing")
        cleanup.callback(site.stop)
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="xenoweb.settings")
        django.setup()
        from benchmarks.scale.measuring import measure
        from xenoweb.upgrade import migrate

        migrate()
        sizes = []
        for figures in measure(site, new_site, texts, sorted(set(options.posts))):
            print(f"Measured {figures.posts:,} posts", file=sys.stderr)
            sizes.append(figures)
    print(f"On {'SQLite' if options.sqlite else 'PostgreSQL'}. {NOTE}\n\n{markdown(sizes)}")


if __name__ == "__main__":
    main()
