"""Drawing posts with known probabilities. Plain Python: a post is a position in the study's arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from annotation.batches.frame import SCORES, Array, Frame

# The rest of a guided draw is even, so that no post has a tiny chance, however sure the model is.
GUIDED_SHARE = 0.7


@dataclass(frozen=True)
class Pool:
    """What a round can draw from. Each array has one entry for every post of the study."""

    # The post that would be labelled for this one: itself, or the one that it is a near-copy of.
    originals: Array
    # Whether the round is about this post, even if it has a label by now.
    in_scope: Array
    # Whether its original has no label and is not on its way to one.
    free: Array

    @cached_property
    def members(self) -> Array:
        return np.flatnonzero(self.in_scope & self.free)

    @cached_property
    def occurrences(self) -> Array:
        """Of each original among the members."""
        return np.bincount(self.originals[self.members], minlength=len(self.originals))

    @cached_property
    def candidates(self) -> Array:
        return np.flatnonzero(self.occurrences)

    def without(self, posts: Array) -> Pool:
        return replace(self, free=self.free & ~np.isin(self.originals, self.originals[posts]))


@dataclass(frozen=True)
class Drawn:
    # In random order.
    posts: Array
    probabilities: Array
    frame: Frame


def draw_evenly(pool: Pool, count: int, levels: Array, rng: np.random.Generator) -> Drawn:
    """Every post has the same chance. An original has that of its near-copies too, as it stands for them."""
    return draw(
        pool, count, levels[pool.originals], np.zeros(len(levels), int), np.ones(len(pool.members)), rng
    )


def draw_guided(
    pool: Pool, count: int, levels: Array, groups: Array, demands: Array, rng: np.random.Generator
) -> Drawn:
    """A post's chance rises with the model's doubt, and with its group's demand."""
    pool = replace(pool, in_scope=pool.in_scope & (demands[groups] > 0))
    levels = levels[pool.originals]
    wanted = demands[groups[pool.members]] * guidance(levels[pool.members])
    return draw(pool, count, levels, groups, wanted, rng)


def draw(
    pool: Pool, count: int, levels: Array, groups: Array, wanted: Array, rng: np.random.Generator
) -> Drawn:
    """Exactly `count` originals, each with a chance in proportion to how much its members are `wanted`."""
    members, candidates = pool.members, pool.candidates
    chances = np.zeros(len(levels))
    chances[candidates] = capped(np.bincount(pool.originals[members], wanted)[candidates], count)

    # Even steps through the posts, sorted by group and score, give each of those its fair part.
    shuffled = rng.permutation(candidates[chances[candidates] < 1])
    ordered = shuffled[np.lexsort((levels[shuffled], groups[shuffled]))]
    certain = np.flatnonzero(chances >= 1)
    steps = rng.random() + np.arange(count - len(certain))
    hits = np.searchsorted(np.cumsum(chances[ordered])[:-1], steps, side="right")
    posts = rng.permutation(np.concatenate([certain, ordered[hits]]))

    sizes = np.bincount(groups[members], minlength=groups.max() + 1)
    expected = np.bincount(groups[members], chances[pool.originals[members]], len(sizes))
    rates = np.where(sizes > 0, expected / np.maximum(sizes, 1), count / max(len(candidates), 1))
    strata = np.where(pool.in_scope, groups + 1, 0).astype(np.uint8)
    return Drawn(posts, chances[posts], Frame(strata, pool.in_scope & pool.free, levels, rates.tolist()))


def guidance(levels: Array) -> Array:
    """How much likelier than the average each of these posts should be drawn."""
    doubt = np.sqrt(SCORES * (1 - SCORES))[levels]
    return GUIDED_SHARE * doubt / doubt.mean() + 1 - GUIDED_SHARE


def capped(sizes: Array, count: int) -> Array:
    """Probabilities in proportion to the sizes, except that none passes 1, which add up to the count."""
    certain = np.full(len(sizes), count >= len(sizes))
    while not certain.all():
        chances = sizes * (count - certain.sum()) / sizes[~certain].sum()
        if not (too_large := ~certain & (chances >= 1)).any():
            return np.where(certain, 1, chances)
        certain |= too_large
    return np.ones(len(sizes))


def even_demands(pool: Pool, groups: Array, group_count: int) -> Array:
    """About as many posts from each group, so that all are measured about as well."""
    return 1 / np.maximum(np.bincount(groups[pool.in_scope], minlength=group_count), 1)


def demands_for(
    pool: Pool, levels: Array, label_variances: Array, groups: Array, allowed: Array, least: int
) -> tuple[Array, int]:
    """Each group's demand, and the posts to draw, so that its total has no more than the allowed variance.

    `label_variances` says how much a label varies at each level. A group that needs posts gets `least`.
    """
    members = pool.members
    if not len(members):
        return np.zeros(len(allowed)), 0
    originals, group = pool.originals[members], groups[members]
    copies, guide = pool.occurrences[originals], guidance(levels[originals])
    variance, size = copies * label_variances[levels[originals]], copies * guide

    def by_group(values: Array) -> Array:
        return np.bincount(group, values, len(allowed))

    # Posts that are drawn for certain add no variance. Each pass finds more of them, and few are needed.
    demands = np.zeros(len(allowed))
    for _ in range(5):
        by_chance = variance * (demands[group] * size < 1)
        demands = np.maximum(demands, by_group(by_chance / size) / (allowed + by_group(by_chance)))
    demands = np.where(demands > 0, np.maximum(demands, least / np.maximum(by_group(guide), 1)), 0)
    return demands, int(np.ceil(np.minimum(np.bincount(originals, demands[group] * guide), 1).sum()))
