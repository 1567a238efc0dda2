"""What an estimate holds, and its 95% interval. Plain Python."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from scipy.special import betaincinv

from annotation.batches.frame import Array
from annotation.findings.survey import LEAST_LABELS

TAILS = np.array([0.025, 0.975])
# With no more than this share of posts unlabelled, counting says enough.
FEW_UNLABELLED = 0.05


@dataclass(frozen=True)
class Estimate:
    # The posts that the share is of, and those left out because no round has covered them.
    posts: int
    uncovered: int
    # Posts with a label, how many of those have the property, and how many were drawn by chance.
    labelled: int
    labelled_yes: int
    drawn: int
    # Posts that were skipped or are in dispute.
    unsettled: int
    # None where there is too little to say.
    share: float | None = None
    interval: tuple[float, float] | None = None
    # Whether it is a count, of posts that nearly all have a label. The interval is then the two extremes.
    counted: bool = False
    # The share if none of the unsettled posts had the property, and if all had.
    unsettled_range: tuple[float, float] | None = None

    @property
    def number(self) -> int | None:
        return None if self.share is None else round(self.share * self.posts)

    @property
    def number_interval(self) -> tuple[int, int] | None:
        return self.interval and (round(self.interval[0] * self.posts), round(self.interval[1] * self.posts))

    @property
    def unseen(self) -> float:
        """How many more posts may have the property than are estimated to."""
        return (self.interval[1] - self.share) * self.posts if self.interval and self.share is not None else 0


@dataclass(frozen=True)
class Proportion:
    share: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Difference:
    value: float
    interval: tuple[float, float]


def as_count(plain: Estimate, share: float) -> Estimate | None:
    """Where the team has looked at nearly every post. The share is among those with a label."""
    unknown = plain.posts - plain.labelled
    if not plain.labelled or unknown - plain.unsettled > FEW_UNLABELLED * plain.posts:
        return None
    extremes = (plain.labelled_yes / plain.posts, (plain.labelled_yes + unknown) / plain.posts)
    return replace(plain, share=share, interval=extremes, counted=True)


def proportion_among(marks: Array, weights: Array, sources: Array, unseen: float = 0) -> Proportion | None:
    """Among some labelled posts, such as the xenophobic ones, each standing for `weights` posts.

    Up to `unseen` more posts with the mark may lie where few were drawn, of which these posts show nothing.
    """
    _, first, cluster = np.unique(sources, return_index=True, return_inverse=True)
    if len(first) < LEAST_LABELS:
        return None
    total, size = float(weights @ marks), float(weights.sum())
    # What a post stands for beyond itself is all that is uncertain.
    reach = np.bincount(cluster, weights) * np.bincount(cluster, np.maximum(weights - 1, 0))
    low, high = interval_of(
        total, float(reach @ (marks[first] - total / size) ** 2), reach.sum() / size, size
    )
    highest = max(high / size, (total + unseen) / (size + unseen))
    return Proportion(float(total / size), (float(low / size), float(highest)))


def interval_of(total: float, variance: float, one_label: float, posts: float) -> tuple[float, float]:
    """For how many of these posts have the property. It is Jeffreys's interval, at the effective sample size.

    Half a label of each kind is added, so that it is never empty, even if no drawn post has the property.
    """
    share = (total + one_label / 2) / (posts + one_label)
    spread = (variance + one_label**2 / 2 * (1 - 2 * share) ** 2) / posts**2
    if not spread:
        return total, total
    if (size := share * (1 - share) / spread - 1) <= 0:
        return 0, posts
    low, high = posts * betaincinv(share * size, (1 - share) * size, TAILS)
    return min(low, total), max(high, total)


def difference_of(first: Estimate, second: Estimate, correlation: float) -> Difference | None:
    """The second's share less the first's, with an interval made from their own (Newcombe 1998)."""
    if first.share is None or second.share is None or not (first.interval and second.interval):
        return None
    if first.counted and second.counted:
        # Their intervals are extremes, which add up.
        correlation = -1

    def joined(one: float, other: float) -> float:
        return sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    value = second.share - first.share
    down = joined(second.share - second.interval[0], first.interval[1] - first.share)
    up = joined(second.interval[1] - second.share, first.share - first.interval[0])
    return Difference(value, (value - down, value + up))
