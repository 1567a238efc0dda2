"""Fit one score."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from modeling.features.build.corpus import embeddings_of
from modeling.features.scorers import scorer_inputs

# Large, so that the penalty hardly touches a data set's own intercept.
_SOURCE_MARK = 3.0
# Weights this small move no score visibly, and zeros make the shipped file much smaller.
_NEGLIGIBLE = 0.03


def fit_score(tables: Sequence[pd.DataFrame], c: float = 3.0) -> tuple[np.ndarray, float]:
    """Weights and intercept from the rows that are not held out. A `target` may lie between 0 and 1.

    Each table gets an intercept of its own, and their median is shipped. Without that, a label that is
    common in tweets and rare on Reddit would be learned as "sounds like a tweet".
    `c` is the inverse of the penalty on the weights.
    """
    tables = [table[~table["held_out"]] for table in tables]
    sizes = np.array([len(table) for table in tables])
    rows = pd.concat(tables)
    marks = np.repeat(np.eye(len(tables)), sizes, axis=0) * _SOURCE_MARK
    inputs = sparse.hstack([scorer_inputs(rows["plain"].tolist(), embeddings_of(rows)), marks], format="csr")

    # A row with target 0.7 counts as 0.7 of a yes and 0.3 of a no.
    target = rows["target"].to_numpy()
    yes, no = np.flatnonzero(target > 0), np.flatnonzero(target < 1)
    model = LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.01, random_state=0)
    model.fit(
        inputs[np.r_[yes, no]],
        np.repeat([1, 0], [len(yes), len(no)]),
        sample_weight=np.r_[target[yes], 1 - target[no]],
    )

    weights, offsets = np.split(model.coef_[0], [-len(tables)])
    intercept = model.intercept_[0] + _SOURCE_MARK * np.median(offsets)
    return np.where(np.abs(weights) < _NEGLIGIBLE, 0, weights), float(intercept)
