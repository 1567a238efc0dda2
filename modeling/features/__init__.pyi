from .extraction import extract
from .language import choose_reader
from .post import PostFeatures
from .resources import MissingResource, download_size, fetch
from .version import feature_version

__all__ = [
    "MissingResource",
    "PostFeatures",
    "choose_reader",
    "download_size",
    "extract",
    "feature_version",
    "fetch",
]
