"""The model-written sentences that come with the package: counterexamples and probes."""

import base64
import csv
import hashlib
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from modeling.features import PostFeatures, extract, feature_version
from modeling.features.readers import ENGLISH, MULTILINGUAL, is_taught
from modeling.recipes.settings import LABELS

DATA = Path(__file__).with_name("data")
# The languages that they are written in, and what each adds to a file's name.
_SUFFIXES = {"en": "", "es": "_es"}


@dataclass(frozen=True, eq=False)
class Sentences:
    texts: list[str]
    y: np.ndarray
    kinds: list[str]
    features: list[PostFeatures]

    @cached_property
    def is_new(self) -> np.ndarray:
        """Whether the reader was tuned without each. Only those show how it errs on a new post."""
        return np.array([not is_taught(text) for text in self.texts])


def counterexamples(reader: str = ENGLISH) -> Sentences:
    """Harmless and hostile sentences to train on. Those of one kind are also a theme's examples."""
    return _read("counterexamples", tuple(_SUFFIXES) if reader == MULTILINGUAL else ("en",), reader)


def probes(reader: str = ENGLISH, languages: Iterable[str] = ()) -> Sentences:
    """Sentences that check a model, and that nothing learns from: in these languages, or else in English."""
    return _read("probes", tuple(sorted(_SUFFIXES.keys() & set(languages))) or ("en",), reader)


@cache
def _read(name: str, languages: tuple[str, ...], reader: str) -> Sentences:
    rows: list[dict[str, str]] = []
    for language in languages:
        with (DATA / f"{name}{_SUFFIXES[language]}.csv").open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    texts = [row["text"] for row in rows]
    y = np.array([LABELS.index(row["label"]) for row in rows])
    return Sentences(texts, y, [row["kind"] for row in rows], _cached_features(texts, reader))


def _cached_features(texts: list[str], reader: str) -> list[PostFeatures]:
    """Extracting can take longer than a whole retrain, so the result is kept on disk."""
    digest = hashlib.sha256("\n".join([feature_version(reader), *texts]).encode()).hexdigest()[:16]
    path = user_cache_path("xenoweb") / f"sentences-{digest}.txt"
    if path.is_file():
        return [PostFeatures.from_bytes(base64.b64decode(line)) for line in path.read_bytes().split()]
    features = extract(texts, reader)
    # A cache that cannot be written only costs time. The rename keeps a half-written file from being read.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch) / path.name
            draft.write_bytes(b"\n".join(base64.b64encode(post.to_bytes()) for post in features))
            draft.replace(path)
    return features
