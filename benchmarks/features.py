"""Speed and memory of the features, their independence of the batch, and the language check.

python -m benchmarks.features --data FOLDER [--posts N]
"""

import argparse
import gettext
import re
import resource
import sys
import time
from pathlib import Path

import django
import pandas as pd

from modeling.features import extract
from modeling.features.language import NOT_ENGLISH, why_unusable
from modeling.features.text import plain_text

POSTS_IN_A_JOB = 1_000


def read_texts(path: Path) -> list[str]:
    return pd.read_csv(path, keep_default_na=False)["text"].sample(frac=1, random_state=0).tolist()


def report_speed(name: str, texts: list[str]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    for start in range(0, len(texts), POSTS_IN_A_JOB):
        extract(texts[start : start + POSTS_IN_A_JOB])
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{name}: {len(texts):,} posts, {len(texts) / wall:.1f} a second, "
        f"{len(texts) / cpu:.1f} a CPU second, peak {peak:.0f} MB"
    )


def report_batch_independence(texts: list[str]) -> None:
    changed = sum(extract([text]) != [batched] for text, batched in zip(texts, extract(texts), strict=True))
    print(f"Different alone than in a batch: {changed} of {len(texts)}")


def translated_sentences(language: str) -> list[str]:
    """Django's own messages: short sentences, translated by people."""
    sentences = []
    for path in Path(django.__path__[0]).rglob(f"{language}/LC_MESSAGES/django.mo"):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
        for english, translated in catalogue.items():
            is_sentence = isinstance(english, str) and re.fullmatch(r"([\w,’']+ ){3,}\w+\.", english)
            if is_sentence and translated != english:
                sentences.append(translated)
    return sentences


def report_refusals(name: str, texts: list[str]) -> None:
    refused = sum(why_unusable(plain_text(text).text) == NOT_ENGLISH for text in texts)
    print(f"Called not English, {name}: {refused} of {len(texts):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--posts", type=int, default=100_000, help="the most posts to time from each file")
    options = parser.parse_args()
    exd = read_texts(options.data / "exd.csv")
    tweets = read_texts(options.data / "tweets-100k.csv")

    report_speed("First post, with loading", exd[:1])
    report_speed("exd.csv", exd[: options.posts])
    report_speed("tweets-100k.csv", tweets[: options.posts])
    report_speed("30,000 characters each", [" ".join(exd[start::5])[:30_000] for start in range(5)])
    report_batch_independence(exd[:500])

    report_refusals("exd.csv", exd)
    report_refusals("davidson.csv", read_texts(options.data / "davidson.csv"))
    for language in ["es", "fr", "de", "ar", "ru", "zh_Hans"]:
        report_refusals(language, translated_sentences(language))


if __name__ == "__main__":
    main()
