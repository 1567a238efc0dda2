"""Recipes turn labelled posts into a Model. Importing this package needs only the standard library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from modeling.errors import TooFewLabels
from modeling.recipes.settings import DEFAULT_RECIPE, RECIPES, Settings

if TYPE_CHECKING:
    from modeling.recipes.model import Model, ModelPattern, Prediction, UnknownFormat
    from modeling.recipes.training import Training, fit, train

__all__ = [
    "DEFAULT_RECIPE",
    "RECIPES",
    "Model",
    "ModelPattern",
    "Prediction",
    "Settings",
    "TooFewLabels",
    "Training",
    "UnknownFormat",
    "fit",
    "train",
]

_MODULES = {
    "Model": "model",
    "ModelPattern": "model",
    "Prediction": "model",
    "UnknownFormat": "model",
    "Training": "training",
    "fit": "training",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the web process can read the settings without loading scikit-learn.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
