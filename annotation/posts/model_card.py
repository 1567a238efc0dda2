"""What the active model says of itself. `modeling` answers, through functions that the settings name."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.utils.module_loading import import_string

from annotation.models import Study


@dataclass(frozen=True)
class Figure:
    """A cross-validated figure and its 95% interval."""

    title: str
    meaning: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ModelCard:
    version: int
    trained_at: datetime
    labels: int
    patterns: int
    # How it works, and which posts its figures stand for, in whole sentences.
    method: str
    basis: str
    figures: list[Figure]
    # Shares of the model-written test sentences.
    harmless_flagged: float
    hostile_caught: float
    limits: list[str]


@dataclass(frozen=True)
class Theme:
    # As in `Suggestion.themes`.
    number: int
    name: str
    # Completes “a post that…”.
    reads: str


def model_card(study: Study) -> ModelCard | None:
    return import_string(settings.MODEL_CARD)(study)


def model_themes(study: Study) -> list[Theme]:
    """Empty without a model, and for a model that has no themes."""
    return import_string(settings.MODEL_THEMES)(study)
