"""What a recipe learns from, in an order that depends on the posts alone and not on how they were given."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from modeling.errors import TooFewLabels
from modeling.features import PostFeatures
from modeling.features.cleaning import kept_rows
from modeling.recipes.settings import LABELS, MAX_UNLABELLED, MIN_LABELS_PER_CLASS

# For each option of a codebook: the rows that answered its question, and whether they chose it.
OptionThemes = Mapping[str, Mapping[int, bool]]

_LANGUAGE_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Material:
    """The usable posts, with one of each set of twins: posts that are identical after cleaning."""

    rows: np.ndarray  # each labelled post's place in the input
    posts: list[PostFeatures]
    y: np.ndarray
    texts: list[str] | None
    # How many of the study's posts each stands for, with its twins. None if that is not known.
    weights: np.ndarray | None
    options: dict[str, dict[int, bool]]
    unlabelled: list[PostFeatures]

    @property
    def reader(self) -> str:
        return self.posts[0].reader

    @cached_property
    def languages(self) -> list[str]:
        """Those of more than a few posts, the commonest first."""
        counts = Counter(post.language for post in self.posts)
        return [
            code for code, count in counts.most_common() if count >= _LANGUAGE_SHARE * max(counts.values())
        ]


def gather(
    features: Sequence[PostFeatures],
    y: ArrayLike,
    texts: Sequence[str] | None = None,
    weights: ArrayLike | None = None,
    option_themes: OptionThemes | None = None,
    unlabelled: Sequence[PostFeatures] = (),
) -> Material:
    y = np.asarray(y, dtype=int)
    if y.shape != (len(features),) or not np.isin(y, (0, 1)).all():
        raise ValueError("Training needs one label for each post: 1 for xenophobic, 0 for non-xenophobic.")
    if len({post.reader for post in (*features, *unlabelled)}) > 1:
        raise ValueError("All posts must have been read by the same reader.")
    usable = [row for row, post in enumerate(features) if not post.unusable]
    usable.sort(key=lambda row: (_place(features[row]), y[row], texts[row] if texts else ""))
    rows = np.array(usable, dtype=int)[kept_rows([features[row].cleaned for row in usable], y[usable])]
    _check_counts(y, rows)

    posts = [features[row] for row in rows]
    labelled = {post.cleaned for post in posts}
    others = sorted((post for post in unlabelled if not post.unusable), key=_place)
    distinct = {post.cleaned: post for post in others if post.cleaned not in labelled}
    return Material(
        rows=rows,
        posts=posts,
        y=y[rows],
        texts=[texts[row] for row in rows] if texts else None,
        weights=None if weights is None else _twins_weights(features, np.asarray(weights), rows, y[rows]),
        options={
            name: {place: answers[row] for place, row in enumerate(rows.tolist()) if row in answers}
            for name, answers in (option_themes or {}).items()
        },
        unlabelled=list(distinct.values())[:MAX_UNLABELLED],
    )


def _place(post: PostFeatures) -> bytes:
    return hashlib.sha256(post.cleaned.encode()).digest() + post.to_bytes()


def _check_counts(y: np.ndarray, kept: np.ndarray) -> None:
    counts = np.bincount(y[kept], minlength=2)
    if counts.min() < MIN_LABELS_PER_CLASS:
        left_out = len(y) - len(kept)
        note = f" That leaves out {left_out:,} that repeat another or that the model cannot read."
        raise TooFewLabels(
            f"Training needs at least {MIN_LABELS_PER_CLASS} posts with each label, and has "
            f"{counts[1]:,} {LABELS[1]} and {counts[0]:,} {LABELS[0]}.{note if left_out else ''}"
        )


def _twins_weights(
    features: Sequence[PostFeatures], weights: np.ndarray, rows: np.ndarray, y: np.ndarray
) -> np.ndarray | None:
    """None when too few posts of either label have a weight to measure anything by."""
    totals: dict[str, float] = defaultdict(float)
    for post, weight in zip(features, weights.tolist(), strict=True):
        totals[post.cleaned] += 0 if post.unusable else weight
    summed = np.array([totals[features[row].cleaned] for row in rows], dtype=float)
    return summed if np.bincount(y[summed > 0], minlength=2).min() >= MIN_LABELS_PER_CLASS else None
