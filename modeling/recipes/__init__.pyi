from .model import Model, Prediction, UnknownFormat
from .model_pattern import ModelPattern
from .settings import DEFAULT_RECIPE, RECIPES, Settings
from .teacher import Teacher
from .training import Training, fit, train

__all__ = [
    "DEFAULT_RECIPE",
    "RECIPES",
    "Model",
    "ModelPattern",
    "Prediction",
    "Settings",
    "Teacher",
    "Training",
    "UnknownFormat",
    "fit",
    "train",
]
