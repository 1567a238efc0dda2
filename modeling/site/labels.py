"""The labels that a model learns from, and all else that goes into a training."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version as package_version
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Count

from annotation.errors import Refused
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Post, Status, Study, Verdict
from modeling.recipes.settings import MAX_UNLABELLED, MIN_LABELS_PER_CLASS, Settings
from modeling.site.models import Setup
from modeling.site.option_themes import examples_of_options
from modeling.site.stored_features import current_feature_version, features_of

if TYPE_CHECKING:
    from modeling.features import PostFeatures

# A post's id, and 1 for xenophobic or 0 for non-xenophobic.
Labels = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Lesson:
    """Everything that goes into a training. Posts are given by their ids."""

    settings: Settings
    labels: Labels
    # A sample of the other posts, to which the teacher carries the labels.
    unlabelled: list[int]
    # How many of the study's posts each labelled one stands for. Empty where the rounds do not say.
    weights: dict[int, float]
    # How many posts no round covers.
    uncovered: int
    # By the theme's name, whether each post shows it.
    option_themes: dict[str, dict[int, bool]]

    @property
    def post_ids(self) -> list[int]:
        return [post_id for post_id, _ in self.labels] + self.unlabelled

    @cached_property
    def digest(self) -> str:
        """Equal when the same model would come out. A new release of Xenoweb may bring a better recipe."""
        inputs = [vars(self), current_feature_version(), package_version("xenoweb")]
        return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=asdict).encode()).hexdigest()


class Examples(NamedTuple):
    post_ids: list[int]
    features: list["PostFeatures"]
    y: list[int]


def lesson_of(study: Study, recipe: str) -> Lesson:
    setup = Setup.objects.of(study)
    return Lesson(
        settings=setup.settings(recipe),
        labels=training_labels(study),
        unlabelled=unlabelled_sample(study),
        weights={},
        uncovered=0,
        option_themes=examples_of_options(setup),
    )


def training_labels(study: Study) -> Labels:
    rows = Post.objects.for_training(study).order_by("id").values_list("id", "label")
    return [(post_id, int(label == XENOPHOBIC)) for post_id, label in rows]


def unlabelled_sample(study: Study) -> list[int]:
    """The keys are hashes, so the lowest are a random sample, and much the same one at the next retrain."""
    posts = Post.objects.of(study).filter(status=Status.UNLABELLED, erased=False).order_by("split_key", "id")
    return sorted(dict(posts.values_list("split_key", "id")[:MAX_UNLABELLED]).values())


def examples_of(labels: Labels) -> Examples:
    classes = dict(labels)
    features = features_of(list(classes))
    post_ids = [post_id for post_id in classes if post_id in features]
    return Examples(post_ids, [features[id_] for id_ in post_ids], [classes[id_] for id_ in post_ids])


def label_counts(study: Study) -> dict[str, int]:
    counted = Post.objects.for_training(study).values_list("label").annotate(Count("id"))
    return dict.fromkeys(Verdict.values, 0) | dict(counted)


def require_enough_labels(
    counts: dict[str, int], least: int = MIN_LABELS_PER_CLASS, purpose: str = "Training"
) -> None:
    lacking = [f"{least - count} more {label}" for label, count in counts.items() if count < least]
    if lacking:
        raise Refused(
            f"{purpose} needs at least {least} posts with each label. There are {counts[XENOPHOBIC]:,} "
            f"xenophobic and {counts[NON_XENOPHOBIC]:,} non-xenophobic, so label {' and '.join(lacking)}."
        )
