"""The version that is stored with features and models, so that features of two kinds are never mixed."""

import hashlib
from functools import cache
from pathlib import Path

from modeling.features.readers import PAPER, WEIGHTS, network_of
from modeling.features.resources import pipeline_identity, sha256_of

# Raise this whenever a change to the code, or to the dictionaries that it pins, changes any post's features.
CODE_VERSION = 4


def feature_version(reader: str = PAPER) -> str:
    """Changes with the code, the reader, its weights and spaCy's pipeline. Fetches and loads no model."""
    parts = [reader, _digest(WEIGHTS / network_of(reader) / "layers.onnx")]
    if reader == PAPER:
        parts.append(pipeline_identity())
    return f"{CODE_VERSION}-{hashlib.sha256(' '.join(parts).encode()).hexdigest()[:12]}"


@cache
def _digest(path: Path) -> str:
    return sha256_of(path)
