"""Columns that exports take from the model. The settings name these functions."""

from collections.abc import Callable, Sequence

from annotation.errors import Refused
from annotation.exporting.table import refuse_while_scoring
from annotation.models import Post, Study
from modeling.features.names import NAMES, keyword_column
from modeling.site.models import Version
from modeling.site.stored_features import lacking_features, stored
from modeling.site.versions import active_version, load_model

# The columns' names, and a function that gives their values for some posts.
Source = tuple[list[str], Callable[[Sequence[int]], dict[int, list[float]]]]


def inter_features(study: Study) -> Source:
    version = Version.objects.active(study)
    if version is None:
        raise Refused(
            "Features are computed when a model is trained. Train one first, or export without them."
        )
    if lacking_features(Post.objects.of(study).filter(erased=False), version.feature_version).exists():
        raise Refused(
            "The newest posts have no features yet. Wait until the model has read them, or retrain it, "
            "and then export again."
        )

    def rows_for(post_ids: Sequence[int]) -> dict[int, list[float]]:
        from modeling.features.inter import inter_table

        found = stored(post_ids, version.feature_version)
        table = inter_table(list(found.values()), version.keywords)
        return dict(zip(found, table.to_numpy().tolist(), strict=True))

    return [*NAMES, *map(keyword_column, version.keywords)], rows_for


def theme_scores(study: Study) -> Source:
    """From the stored features, so no language model is needed. A post with no opinion has no scores."""
    version = active_version(study)
    model = load_model(version)
    if not model.theme_names:
        raise Refused("The active model has no themes, since it was trained with the paper recipe.")
    refuse_while_scoring(study)

    def rows_for(post_ids: Sequence[int]) -> dict[int, list[float]]:
        found = {
            id_: post for id_, post in stored(post_ids, version.feature_version).items() if not post.unusable
        }
        scores = model.theme_scores(list(found.values())).astype(float).round(3).tolist() if found else []
        return dict(zip(found, scores, strict=True))

    return model.theme_names, rows_for
