"""Which labelled posts a post resembles. Only workers import this module."""

from collections.abc import Sequence

import numpy as np

from annotation.models import Post, Status, Study, Verdict
from modeling.site.stored_features import features_of

# Comparing with every label would make scoring quadratic.
MOST_OF_EACH_CLASS = 2500
SIMILAR_OF_EACH_CLASS = 2


class Reference:
    """The labelled posts, or an even sample of each class where there are many."""

    def __init__(self, study: Study, reader: str) -> None:
        sample = [row for label in Verdict.values for row in even_sample(study, label)]
        features = features_of([post_id for post_id, *_ in sample], reader)
        sample = [row for row in sample if row[0] in features and not features[row[0]].unusable]
        self.ids = np.array([post_id for post_id, _, _ in sample])
        self.split_keys = np.array([split_key for _, split_key, _ in sample], dtype=np.int64)
        self.embeddings = np.array([features[post_id].embedding for post_id, _, _ in sample])
        settled_as = np.array([label for _, _, label in sample], dtype=str)
        self.settled_columns = [np.flatnonzero(settled_as == label) for label in Verdict.values]

    def compare(
        self, embeddings: Sequence[np.ndarray], split_keys: Sequence[int]
    ) -> list[tuple[list[int], float | None]]:
        """For each post, its similar settled posts, nearest first, and its distance to the nearest label."""
        if not len(self.ids):
            return [([], None)] * len(split_keys)
        closeness = np.array(embeddings) @ self.embeddings.T
        novelties = np.maximum(1 - closeness.max(axis=1), 0).tolist()
        closeness[np.array(split_keys)[:, np.newaxis] == self.split_keys] = -np.inf
        nearest = np.hstack([closest_columns(closeness, columns) for columns in self.settled_columns])
        similar = []
        for row, columns in zip(closeness, nearest, strict=True):
            ranked = columns[np.argsort(-row[columns])]
            similar.append(self.ids[ranked[np.isfinite(row[ranked])]].tolist())
        return list(zip(similar, novelties, strict=True))


def closest_columns(closeness: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """For each row, the closest few of `columns`, in no order."""
    if len(columns) <= SIMILAR_OF_EACH_CLASS:
        return np.tile(columns, (len(closeness), 1))
    ranked = np.argpartition(-closeness[:, columns], SIMILAR_OF_EACH_CLASS, axis=1)
    return columns[ranked[:, :SIMILAR_OF_EACH_CLASS]]


def even_sample(study: Study, label: str) -> list[tuple[int, int, str]]:
    """Rows of id, split_key, and the label if it is settled, with one row for each set of twins."""
    # The keys are hashes, so the lowest are a random sample, and the same one for every worker.
    posts = Post.objects.for_training(study).filter(label=label).order_by("split_key", "id")
    rows = {}
    for post_id, split_key, status in posts.values_list("id", "split_key", "status")[:MOST_OF_EACH_CLASS]:
        if status == Status.FINAL or split_key not in rows:
            rows[split_key] = (post_id, split_key, label if status == Status.FINAL else "")
    return list(rows.values())
