"""Columns that exports take from the model. The settings name these functions."""

from collections.abc import Callable, Sequence

from annotation.errors import Refused
from annotation.exporting.table import refuse_while_scoring
from annotation.models import Study
from modeling.features.names import NAMES, keyword_column
from modeling.features.readers import PAPER
from modeling.site.labels import examples_of
from modeling.site.models import Version
from modeling.site.sidecar import Sidecar
from modeling.site.stored_features import features_of, stored
from modeling.site.versions import active_version, load_model

# The columns' names, and a function that gives their values for some posts.
Source = tuple[list[str], Callable[[Sequence[int]], dict[int, list[float]]]]

# Of its own, so that nobody who tries a text waits for an export.
exporter = Sidecar()


def inter_features(study: Study) -> Source:
    """Only the paper's reader gives these, so an export has it read the posts that it has not read before."""
    version = Version.objects.active(study)
    if version is None:
        raise Refused(
            "The features' keywords come from a trained model. Train one first, or export without them."
        )
    labels = list(zip(version.learned_from["posts"], version.learned_from["y"], strict=True))
    keywords = version.keywords or examples_of(labels, PAPER, exporter.extract).keywords()

    def rows_for(post_ids: Sequence[int]) -> dict[int, list[float]]:
        from modeling.features.inter import inter_table

        found = features_of(post_ids, PAPER, exporter.extract)
        return dict(zip(found, inter_table(list(found.values()), keywords).to_numpy().tolist(), strict=True))

    return [*NAMES, *map(keyword_column, keywords)], rows_for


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
