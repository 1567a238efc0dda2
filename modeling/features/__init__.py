"""The INTER features of a post. Importing this package loads no model and needs only the standard library."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from modeling.features.extraction import embed, extract
    from modeling.features.post import PostFeatures
    from modeling.features.resources import MissingResource, fetch
    from modeling.features.version import feature_version

__all__ = ["MissingResource", "PostFeatures", "embed", "extract", "feature_version", "fetch"]

_MODULES = {
    "MissingResource": "resources",
    "PostFeatures": "post",
    "embed": "extraction",
    "extract": "extraction",
    "feature_version": "version",
    "fetch": "resources",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the web process can read `names` without loading NumPy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
