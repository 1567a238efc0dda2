"""Time labelling, every page, batches, import, export, backup and restore as one study grows.

python -m benchmarks.scale --data FOLDER [--posts N ...] [--sqlite] [--no-backup]
"""

import argparse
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
The posts are tweets, half of them from EXD, with dates, three fields and some contexts. A twelfth have
made-up labels and answers to a codebook, from five experts. A model was trained on the study, and read and
scored its first 5,000 tweets. The others repeat those texts, and got their features and opinions by SQL."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="The folder with exd.csv and tweets-100k.csv."
    )
    parser.add_argument("--posts", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--sqlite", action="store_true")
    parser.add_argument("--no-backup", action="store_true", help="Leave out the backup and the restore.")
    options = parser.parse_args()
    if min(options.posts) < SMALLEST:
        parser.error(f"With fewer than {SMALLEST:,} posts the experts run out of work.")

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
        from benchmarks.scale.study import read_originals
        from xenoweb.upgrade import migrate

        migrate()
        sizes = []
        originals = read_originals(options.data)
        for figures in measure(
            site, None if options.no_backup else new_site, originals, sorted(set(options.posts))
        ):
            print(f"Measured {figures.posts:,} posts", file=sys.stderr)
            sizes.append(figures)
    print(f"On {'SQLite' if options.sqlite else 'PostgreSQL'}. {NOTE}\n\n{markdown(sizes)}")


if __name__ == "__main__":
    main()
