"""The labels that a model learns from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Count, Exists, OuterRef

from annotation.errors import Refused
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Assignment, Label, Post, Study, Verdict
from modeling.site.stored_features import features_of

if TYPE_CHECKING:
    from modeling.features import PostFeatures

# A post's id, and 1 for xenophobic or 0 for non-xenophobic.
Labels = Sequence[tuple[int, int]]


class Examples(NamedTuple):
    post_ids: list[int]
    features: list["PostFeatures"]
    y: list[int]


def label_counts(study: Study) -> dict[str, int]:
    counted = Post.objects.for_training(study).values_list("label").annotate(Count("id"))
    return dict.fromkeys(Verdict.values, 0) | dict(counted)


def require_labels(counts: dict[str, int], least: int, purpose: str) -> None:
    lacking = [f"{least - count} more {label}" for label, count in counts.items() if count < least]
    if lacking:
        raise Refused(
            f"{purpose} needs at least {least} posts with each label. There are {counts[XENOPHOBIC]:,} "
            f"xenophobic and {counts[NON_XENOPHOBIC]:,} non-xenophobic, so label {' and '.join(lacking)}."
        )


def training_labels(study: Study) -> Labels:
    rows = Post.objects.for_training(study).order_by("id").values_list("id", "label")
    return [(post_id, int(label == XENOPHOBIC)) for post_id, label in rows]


def examples_of(labels: Labels) -> Examples:
    classes = dict(labels)
    features = features_of(list(classes))
    post_ids = [post_id for post_id in classes if post_id in features]
    return Examples(post_ids, [features[id_] for id_ in post_ids], [classes[id_] for id_ in post_ids])


def blind_random_labels(study: Study) -> dict[int, int]:
    """The first blind answer to each post that was drawn at random.

    Not the settled label: changes of mind and reviews come after the model's opinion has been seen.
    """
    drawn = Assignment.objects.filter(post=OuterRef("post"), expert=OuterRef("rater"), drawn_at_random=True)
    blind = Label.objects.of(study).filter(
        Exists(drawn), model_visible=False, gold=False, value__in=Verdict.values
    )
    latest_first = blind.order_by("-id").values_list("post", "value")
    return {post_id: int(value == XENOPHOBIC) for post_id, value in latest_first}
