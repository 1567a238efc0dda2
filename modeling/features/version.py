"""The version that is stored with features and models, so that features of two kinds are never mixed."""

import hashlib
from functools import cache
from pathlib import Path

from modeling.features.resources import ENCODER_SHA256, pipeline_identity

# Raise this whenever a change to the code changes any post's features.
CODE_VERSION = 1
WEIGHTS = Path(__file__).with_name("scorers.onnx")


def feature_version() -> str:
    """Changes with the code, the spaCy pipeline, the encoder and the weights. Fetches and loads no model."""
    parts = [pipeline_identity(), *ENCODER_SHA256.values(), _digest(WEIGHTS)]
    return f"{CODE_VERSION}-{hashlib.sha256(' '.join(parts).encode()).hexdigest()[:12]}"


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
