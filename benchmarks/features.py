"""Speed and memory of the features, their independence of the batch, and the language check.

python -m benchmarks.features --data FOLDER [--reader NAME] [--posts N]
"""

import argparse
import gettext
import re
import resource
import sys
import time
from collections import Counter
from pathlib import Path

import django
import pandas as pd

from modeling.features import extract
from modeling.features.language import language_of
from modeling.features.readers import ENGLISH, MULTILINGUAL, PAPER

POSTS_IN_A_JOB = 1_000


def read_texts(path: Path) -> list[str]:
    return pd.read_csv(path, keep_default_na=False)["text"].sample(frac=1, random_state=0).tolist()


def report_speed(name: str, texts: list[str], reader: str) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    for start in range(0, len(texts), POSTS_IN_A_JOB):
        extract(texts[start : start + POSTS_IN_A_JOB], reader)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{name}: {len(texts):,} posts, {len(texts) / wall:.1f} a second, "
        f"{len(texts) / cpu:.1f} a CPU second, peak {peak:.0f} MB"
    )


def report_storage(texts: list[str], reader: str) -> None:
    together = extract(texts, reader)
    changed = sum(extract([text], reader) != [post] for text, post in zip(texts, together, strict=True))
    print(f"Stored: {sum(len(post.to_bytes()) for post in together) / len(texts):.0f} bytes a post")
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


def report_languages(name: str, texts: list[str], reader: str) -> None:
    found = Counter(language_of(text, reader) for text in texts)
    print(f"Languages of {name} ({len(texts):,}): {dict(found.most_common(4))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--reader", choices=[ENGLISH, MULTILINGUAL, PAPER], default=ENGLISH)
    parser.add_argument("--posts", type=int, default=20_000, help="the most posts to take from each file")
    options = parser.parse_args()
    reader = options.reader
    names = ["chile" if reader == MULTILINGUAL else "exd", "tweets-100k", "davidson"]
    files = {name: read_texts(options.data / f"{name}.csv")[: options.posts] for name in names}
    posts = files[names[0]]

    report_speed("First post, with loading", posts[:1], reader)
    for name in names[:2]:
        report_speed(name, files[name], reader)
    report_speed("30,000 characters each", [" ".join(posts[start::5])[:30_000] for start in range(5)], reader)
    report_storage(posts[:500], reader)

    for name in (names[0], "davidson"):
        report_languages(name, files[name], reader)
    for language in ["es", "fr", "de", "ar", "ru", "zh_Hans"]:
        report_languages(f"Django's messages in {language}", translated_sentences(language), reader)


if __name__ == "__main__":
    main()
