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
from modeling import features
from modeling.features.readers import ENGLISH
from modeling.recipes.settings import MAX_UNLABELLED, MIN_LABELS_PER_CLASS, Settings
from modeling.site.models import Setup, reader_of
from modeling.site.option_themes import examples_of_options
from modeling.site.stored_features import Extract, current_feature_version, features_of

if TYPE_CHECKING:
    from modeling.features import PostFeatures

# A post's id, and 1 for xenophobic or 0 for non-xenophobic.
Labels = Sequence[tuple[int, int]]

LANGUAGE_SAMPLE = 1000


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

    @property
    def reader(self) -> str:
        return reader_of(self.settings.recipe, self.settings.reader)

    @cached_property
    def digest(self) -> str:
        """Equal when the same model would come out. A new release of Xenoweb may bring a better recipe."""
        inputs = [vars(self), current_feature_version(self.reader), package_version("xenoweb")]
        return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=asdict).encode()).hexdigest()


class Examples(NamedTuple):
    post_ids: list[int]
    features: list[PostFeatures]
    y: list[int]

    def keywords(self) -> list[str]:
        import numpy as np

        from modeling.features.keywords import mine_keywords

        return mine_keywords([post.cleaned for post in self.features], np.array(self.y))


def lesson_of(study: Study, recipe: str, reader: str) -> Lesson:
    from annotation.findings.weights import weights

    setup, labels, stands_for = Setup.objects.of(study), training_labels(study), weights(study)
    return Lesson(
        settings=setup.settings(recipe, reader),
        labels=labels,
        unlabelled=unlabelled_sample(study),
        weights={post: stands_for.by_post.get(post, 0) for post, _ in labels} if stands_for else {},
        uncovered=stands_for.uncovered if stands_for else 0,
        option_themes=examples_of_options(setup),
    )


def training_labels(study: Study) -> Labels:
    rows = Post.objects.for_training(study).order_by("id").values_list("id", "label")
    return [(post_id, int(label == XENOPHOBIC)) for post_id, label in rows]


def unlabelled_sample(study: Study) -> list[int]:
    """The keys are hashes, so the lowest are a random sample, and much the same one at the next retrain."""
    posts = Post.objects.of(study).filter(status=Status.UNLABELLED, erased=False).order_by("split_key", "id")
    return sorted(dict(posts.values_list("split_key", "id")[:MAX_UNLABELLED]).values())


def reader_for(study: Study, recipe: str) -> str:
    """The admin's choice, or else the one that suits a sample of the posts."""
    if recipe == "paper":
        return ENGLISH
    sample = Post.objects.of(study).filter(erased=False).order_by("split_key")[:LANGUAGE_SAMPLE]
    return Setup.objects.of(study).reader or features.choose_reader([post.text for post in sample])


def examples_of(labels: Labels, reader: str, extract: Extract | None = None) -> Examples:
    classes = dict(labels)
    found = features_of(list(classes), reader, extract)
    post_ids = [post_id for post_id in classes if post_id in found]
    return Examples(post_ids, [found[id_] for id_ in post_ids], [classes[id_] for id_ in post_ids])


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
