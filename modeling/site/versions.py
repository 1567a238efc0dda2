"""Finding a version, and loading its model."""

from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from annotation.errors import Refused
from annotation.models import Study
from modeling.site.models import Version
from modeling.site.stored_features import current_feature_version

if TYPE_CHECKING:
    from modeling.recipes import Model


def active_version(study: Study) -> Version:
    version = Version.objects.active(study)
    if version is None:
        raise Refused(f'The study "{study.name}" has no model yet. Train one first.')
    return version


def chosen_version(study: Study, number: int | None) -> Version:
    if number is None:
        return active_version(study)
    if version := Version.objects.of(study).filter(number=number).first():
        return version
    raise Refused(f'The study "{study.name}" has no version {number}.')


def can_read(version: Version) -> bool:
    return version.feature_version == current_feature_version(version.reader)


def check_features(version: Version) -> None:
    if not can_read(version):
        raise Refused(
            f"Version {version.number} was trained with other language models than the ones installed now, "
            "so it cannot read new text. Its patterns, figures and opinions are kept. A retrain makes a "
            "version that can, and a running site starts one by itself."
        )


def load_model(version: Version) -> Model:
    """The version's model, for use with features computed now."""
    check_features(version)
    return parsed_model(version.id, version.created_at)


@lru_cache(maxsize=2)
def parsed_model(version_id: int, created_at: datetime) -> Model:
    """The date is part of the key because a restored backup may reuse an id."""
    from modeling.recipes import Model

    return Model.from_json(Version.objects.values_list("model_json", flat=True).get(id=version_id))
