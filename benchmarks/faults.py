"""Kill real processes during labelling, import, training and export, and count what came of it.

python -m benchmarks.faults [--kills 120]

It stops at the first lost label, half import, half model or unexplained failure. Filling the disk needs root.
"""

import os
import tempfile
from collections import Counter
from contextlib import ExitStack
from itertools import cycle, islice, product
from pathlib import Path
from random import Random

import click

from tests.support.drill import ACTIVITIES, Drill, small_disk
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

# About as long as each takes, in seconds, so that faults fall all through it.
DURATIONS = {"labelling": 0.5, "import": 0.7, "training": 3.0, "export": 0.15}


def exercise(drill: Drill, strikes: int) -> Counter[str]:
    rng = Random(0)
    # The embedded worker runs only for a job.
    impossible = [] if drill.postgres else [("worker", "labelling"), ("worker", "export")]
    pairs = [pair for pair in product(drill.faults, ACTIVITIES) if pair not in impossible]
    with drill.running(posts=20_000):
        for fault, activity in islice(cycle(pairs), strikes):
            click.echo(f"{fault} during {activity}", err=True)
            drill.strike(fault, activity, rng.uniform(0, DURATIONS[activity]))
    return drill.outcomes


@click.command()
@click.option("--kills", default=120, help="Split between SQLite and PostgreSQL.")
def main(kills: int) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        postgres, redis = Postgres(), Redis()
        cleanup.callback(postgres.remove)
        cleanup.callback(redis.stop)
        team = Site(Path(folder, "team"), DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
        drills = {
            "SQLite": (Drill(Site(Path(folder, "embedded"))), kills // 3),
            "PostgreSQL with Celery": (Drill(team, postgres, redis), kills - kills // 3),
        }
        if os.geteuid() == 0:
            cramped = Drill(Site(Path(folder, "cramped")))
            cramped.faults = {"full disk": cleanup.enter_context(small_disk(cramped.site.folder / "home"))}
            drills["SQLite on a full disk"] = (cramped, 2 * len(ACTIVITIES))
        for name, (drill, strikes) in drills.items():
            try:
                outcomes = exercise(drill, strikes)
            finally:
                drill.site.stop()
            click.echo(
                "\n".join([name, *(f"  {count:>6} {what}" for what, count in sorted(outcomes.items()))])
            )


if __name__ == "__main__":
    main()
