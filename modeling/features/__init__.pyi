from .extraction import extract
from .post import PostFeatures
from .resources import MissingResource, fetch
from .version import feature_version

__all__ = ["MissingResource", "PostFeatures", "extract", "feature_version", "fetch"]
