from .model import Model, ModelPattern, Prediction, UnknownFormat
from .settings import DEFAULT_RECIPE, RECIPES, Settings
from .training import Training, fit, train

__all__ = [
    "DEFAULT_RECIPE",
    "RECIPES",
    "Model",
    "ModelPattern",
    "Prediction",
    "Settings",
    "Training",
    "UnknownFormat",
    "fit",
    "train",
]
