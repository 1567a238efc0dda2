"""The model-written sentences that come with the package: counterexamples and probes."""

import base64
import csv
import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from modeling.features import PostFeatures, extract, feature_version
from modeling.recipes.settings import LABELS

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, eq=False)
class Sentences:
    texts: list[str]
    y: np.ndarray
    kinds: list[str]
    features: list[PostFeatures]


def counterexamples() -> Sentences:
    """Harmless and hostile sentences to train on. Those of one kind are also a theme's examples."""
    return _read("counterexamples.csv", feature_version())


def probes() -> Sentences:
    """Sentences that check a model, and that nothing learns from."""
    return _read("probes.csv", feature_version())


@cache
def _read(name: str, version: str) -> Sentences:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts = [row["text"] for row in rows]
    y = np.array([LABELS.index(row["label"]) for row in rows])
    return Sentences(texts, y, [row["kind"] for row in rows], _cached_features(texts, version))


def _cached_features(texts: list[str], version: str) -> list[PostFeatures]:
    """Extracting takes longer than a whole retrain, so the result is kept beside the encoder."""
    digest = hashlib.sha256("\n".join([version, *texts]).encode()).hexdigest()[:16]
    path = user_cache_path("xenoweb") / f"sentences-{digest}.txt"
    if path.is_file():
        return [PostFeatures.from_bytes(base64.b64decode(line)) for line in path.read_bytes().split()]
    features = extract(texts)
    # A cache that cannot be written only costs time. The rename keeps a half-written file from being read.
    with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        draft.write_bytes(b"\n".join(base64.b64encode(post.to_bytes()) for post in features))
        draft.replace(path)
    return features
