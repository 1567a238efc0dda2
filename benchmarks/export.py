"""Time exports through the API of a running site, and watch the server's memory.

python -m benchmarks.export [--posts 10000] [--raters 2] [--formats jsonl,csv]
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

import psutil
import requests

from tests.support.site import Site

WORDS = "border school people market café welcome policy neighbours arrived housing city jobs #news 😀"
NEW_TOKEN = """
from django.contrib.auth.models import User
from annotation.people.tokens import create_token
print(create_token(user=User.objects.create_superuser("admin"), name="Benchmark"))
"""


def write_posts(path: Path, count: int, raters: int) -> None:
    chance, words = random.Random(0), WORDS.split()
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            label = "non-xenophobic" if number % 5 else "xenophobic"
            post = {
                "id": str(1594030472427835393 + number),
                "text": f"{number} {' '.join(chance.choices(words, k=25))}",
                "date": "2026-03-01T09:30:00Z",
                "labels": [{"rater": f"Expert {rater + 1}", "label": label} for rater in range(raters)],
            }
            print(json.dumps(post), file=file)


def measure(site: Site, token: str, format: str) -> tuple[float, float, int, int]:
    """Seconds, the server's processor seconds, the file's bytes and the server's highest memory."""
    server = psutil.Process(site.processes["web"].pid)
    size = memory = 0
    start, processor_start = time.perf_counter(), sum(server.cpu_times()[:2])
    address = f"{site.url}/api/studies/1/export/?format={format}"
    with requests.get(address, headers={"Authorization": f"Bearer {token}"}, stream=True) as answer:
        answer.raise_for_status()
        for block in answer.iter_content(2**20):
            size += len(block)
            memory = max(memory, server.memory_info().rss)
    return time.perf_counter() - start, sum(server.cpu_times()[:2]) - processor_start, size, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=10_000)
    parser.add_argument("--raters", type=int, default=1)
    parser.add_argument("--formats", default="jsonl,csv,label-studio,xlsx,parquet")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        write_posts(site.folder / "posts.jsonl", options.posts, options.raters)
        site.run("import", site.folder / "posts.jsonl", "--study", "Benchmark")
        token = site.python(NEW_TOKEN).strip()
        try:
            site.start_web()
            for format in options.formats.split(","):
                runs = [measure(site, token, format) for _ in range(options.repeats)]
                seconds, processor, size, memory = map(statistics.median, zip(*runs, strict=True))
                print(
                    f"{format}: {seconds:.2f} s ({processor:.2f} s of processor time), "
                    f"file {size / 1e6:.1f} MB, server {memory / 1e6:.0f} MB"
                )
        finally:
            site.stop()


if __name__ == "__main__":
    main()
