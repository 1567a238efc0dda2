"""Every post of a study as one round found it. Plain Python: a post is a position in the study's arrays."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# A score is kept as one of these levels, evenly spaced in its logit. Level 0 is for a round without a model.
LOGITS = np.concatenate([[0], np.linspace(-8, 8, 127)])
SCORES = 1 / (1 + np.exp(-LOGITS))
IN_POOL = 128
MAX_STRATA = 255


@dataclass(frozen=True)
class Frame:
    # The group of each post, where the round was spread over groups. 0 is a post that the round is not about.
    strata: Array
    # Whether it, or the post that it is a near-copy of, could have been drawn.
    in_pool: Array
    # The model's score before the draw, which therefore has not seen the labels that followed.
    levels: Array
    # The average probability of a post in each stratum, from stratum 1 on.
    rates: Sequence[float]

    def packed(self, ids: Array) -> bytes:
        """Two bytes for each id from `ids[0]` on. Ids outlast positions, which undoing an import moves."""
        planes = np.zeros((2, ids[-1] - ids[0] + 1), np.uint8)
        planes[0, ids - ids[0]] = self.strata
        planes[1, ids - ids[0]] = self.levels + IN_POOL * self.in_pool
        return zlib.compress(planes.tobytes())

    @classmethod
    def unpacked(cls, codes: bytes, first_id: int, rates: Sequence[float], ids: Array) -> Frame:
        """For the posts that the study has today."""
        planes = np.frombuffer(zlib.decompress(codes), np.uint8).reshape(2, -1)
        start, stop = np.searchsorted(ids, [first_id, first_id + planes.shape[1]])
        found = np.zeros((2, len(ids)), np.uint8)
        found[:, start:stop] = planes.take(ids[start:stop] - first_id, axis=1)
        return cls(found[0], found[1] >= IN_POOL, found[1] & (IN_POOL - 1), rates)


def levels_of(scores: Array) -> Array:
    """A post on which the model has no opinion, which is NaN, gets the average score."""
    if np.isnan(scores).all():
        return np.zeros(len(scores), np.uint8)
    filled = np.nan_to_num(scores, nan=float(np.nanmean(scores)))
    return (1 + np.searchsorted((SCORES[1:-1] + SCORES[2:]) / 2, filled)).astype(np.uint8)
