"""How C4.5 chooses a split, in time that grows with a node's non-zero values only."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

MIN_LEAF = 2
# Quinlan asks each branch for a tenth of an average class, but never for more than this.
MAX_MIN_BRANCH = 25
TOLERANCE = 1e-6


class Entries(NamedTuple):
    """A node's positive values, by feature and then from high to low. All its other values are zero."""

    rows: np.ndarray
    features: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, table: sparse.csc_array) -> Entries:
        features = np.repeat(np.arange(table.shape[1], dtype=np.int32), np.diff(table.indptr))
        order = np.lexsort((-table.data, features))
        entries = cls(table.indices[order].astype(np.intp), features[order], table.data[order])
        return entries.where(entries.values > 0)

    def where(self, mask: np.ndarray) -> Entries:
        kept = np.flatnonzero(mask)
        return Entries(self.rows.take(kept), self.features.take(kept), self.values.take(kept))


class Split(NamedTuple):
    feature: int
    threshold: float


def best_split(entries: Entries, weights: np.ndarray, totals: np.ndarray) -> Split | None:
    """Of each feature's best cut, the one of highest gain ratio among those of at least average gain.

    `weights` is classes × all rows, and `totals` is the node's weight in each class.
    """
    total = totals.sum()
    if total < 2 * MIN_LEAF or np.count_nonzero(totals) == 1 or not len(entries.rows):
        return None
    cuts, next_values, above = _cuts(entries, weights, totals)
    if not len(cuts):
        return None

    below = totals[:, None] - above
    gains = (_information(totals) - _information(above) - _information(below)) / total
    starts, counts = _runs(entries.features[cuts])
    best_gains = np.maximum.reduceat(gains, starts)
    # Release 8 charges a feature for the number of cuts that it could choose from.
    net_gains = best_gains - np.log2(counts) / total
    useful = net_gains > TOLERANCE
    if not useful.any():
        return None

    winners = np.flatnonzero(gains == np.repeat(best_gains, counts))
    best_cuts = winners[np.searchsorted(winners, starts)]
    branches = np.array([above[:, best_cuts].sum(axis=0), below[:, best_cuts].sum(axis=0)])
    ratios = net_gains / (_information(branches) / total)
    eligible = useful & (net_gains >= net_gains[useful].mean() - TOLERANCE)
    chosen = best_cuts[np.argmax(np.where(eligible, ratios, -np.inf))]
    entry = cuts[chosen]
    return Split(int(entries.features[entry]), float(entries.values[entry] + next_values[chosen]) / 2)


def _cuts(entries: Entries, weights: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, ...]:
    """The entries just above an allowed cut, the value below each, and the class weights above each."""
    starts, counts = _runs(entries.features)
    next_values = np.append(entries.values[1:], 0)
    next_values[starts + counts - 1] = 0
    cuts = np.flatnonzero(entries.values > next_values)

    running = np.zeros((len(weights), len(entries.rows) + 1))
    np.cumsum(weights.take(entries.rows, axis=1), axis=1, out=running[:, 1:])
    above = running.take(cuts + 1, axis=1) - running.take(np.repeat(starts, counts)[cuts], axis=1)

    total = totals.sum()
    least = np.clip(0.1 * total / len(totals), MIN_LEAF, MAX_MIN_BRANCH) - TOLERANCE
    sizes = above.sum(axis=0)
    allowed = np.flatnonzero((sizes >= least) & (sizes <= total - least))
    return cuts[allowed], next_values[cuts[allowed]], above.take(allowed, axis=1)


def _runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values starts, and its length."""
    edges = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
    return edges[:-1], edges[1:] - edges[:-1]


def _information(weights: np.ndarray) -> np.ndarray:
    """Each column's entropy in bits, times its total weight."""
    weights = np.maximum(weights, np.finfo(float).tiny)
    totals = weights.sum(axis=0)
    return totals * np.log2(totals) - (weights * np.log2(weights)).sum(axis=0)
