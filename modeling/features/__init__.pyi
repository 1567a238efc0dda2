from .extraction import embed, extract
from .post import PostFeatures
from .resources import MissingResource, fetch
from .version import feature_version

__all__ = ["MissingResource", "PostFeatures", "embed", "extract", "feature_version", "fetch"]
