"""Choose and weigh patterns: a logistic regression in which each weight pays a price and keeps its sign."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from modeling.recipes.calibration import log_loss
from modeling.recipes.candidates import Candidate, Evidence

MAX_PATTERNS = 200
# Weaker patterns come and go with a few labels, and hardly change a verdict.
MIN_WEIGHT = 0.35
# Times the square root of the rows' total weight, which is how chance agreement grows.
PENALTY = 0.02
# The share of its price that a pattern pays once it is chosen, as in Meinshausen's relaxed lasso (2007).
RELAXED = 0.3
# Keeps a weight finite when it has no price and its pattern never errs.
RIDGE = 0.05
# A post needs reasons to be xenophobic, not excuses to be harmless.
MAX_INTERCEPT = -2.0
# Two patterns are near-duplicates when this share of the posts that match either match both.
MAX_OVERLAP = 0.9


@dataclass(frozen=True, eq=False)
class Selection:
    chosen: list[Candidate]
    contributions: np.ndarray
    intercept: float
    margins: np.ndarray  # of every row


def match_table(candidates: list[Candidate], row_count: int) -> sparse.csc_array:
    """Rows × candidates, 1 where the row matches."""
    ends = np.cumsum([0, *(len(candidate.rows) for candidate in candidates)])
    rows = np.concatenate([np.empty(0, dtype=int), *(candidate.rows for candidate in candidates)])
    return sparse.csc_array((np.ones(len(rows)), rows, ends), shape=(row_count, len(candidates)))


def select(candidates: list[Candidate], evidence: Evidence) -> Selection:
    chosen = _weigh(candidates, evidence).chosen
    return _weigh([replace(one, price=RELAXED * one.price) for one in chosen], evidence)


def _weigh(candidates: list[Candidate], evidence: Evidence) -> Selection:
    """Fit the weights, and go on dropping patterns until none is weak and they are few enough."""
    signs = np.array([candidate.sign for candidate in candidates])
    votes = match_table(candidates, len(evidence.targets))
    votes.data *= np.repeat(signs, np.diff(votes.indptr))
    prices = PENALTY * np.sqrt(evidence.weights.sum()) * np.array([one.price for one in candidates])
    most = np.array([one.most for one in candidates])
    reach = np.sqrt(abs(votes).T @ evidence.weights)

    kept, fitted = np.arange(len(candidates)), np.zeros(1 + len(candidates))
    while True:
        fitted = _fit(votes[:, kept], evidence, prices[kept], most[kept], fitted)
        weights = fitted[1:]
        strong = np.flatnonzero(weights >= MIN_WEIGHT)
        if len(strong) > MAX_PATTERNS:
            # A share at a time, because a pattern may gain weight once its rivals are gone.
            ranked = np.lexsort((-(weights * reach[kept])[strong], prices[kept][strong] > 0))
            strong = np.sort(strong[ranked[: max(MAX_PATTERNS, int(0.8 * len(strong)))]])
        if len(strong) == len(kept):
            chosen = [candidates[number] for number in kept]
            return Selection(chosen, signs[kept] * weights, fitted[0], fitted[0] + votes[:, kept] @ weights)
        kept, fitted = kept[strong], np.append(fitted[0], weights[strong])


def without_twins(candidates: list[Candidate], evidence: Evidence) -> list[Candidate]:
    """Of near-duplicates the first stays, so that chance does not choose between them."""
    matches = match_table(candidates, len(evidence.targets))[evidence.is_post]
    both = (matches.T @ matches).toarray()
    counts = both.diagonal()
    is_twin = both >= MAX_OVERLAP * (counts[:, None] + counts - both)
    kept: list[int] = []
    for number in range(len(candidates)):
        if not is_twin[number, kept].any():
            kept.append(number)
    return [candidates[number] for number in kept]


def _fit(
    votes: sparse.csc_array, evidence: Evidence, prices: np.ndarray, most: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The intercept, then a weight from 0 to `most` for each column of `votes`. `start` is laid out alike."""
    by_pattern, y, row_weights = votes.T, evidence.targets, evidence.weights
    # In these units the loss curves about equally in every direction, which saves most of the steps.
    units = 1 / np.sqrt(1 + 0.1 * np.append(row_weights.sum(), abs(by_pattern) @ row_weights))

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        intercept, weights = scaled[0] * units[0], scaled[1:] * units[1:]
        odds = intercept + votes @ weights
        errors = row_weights * (expit(odds) - y)
        value = row_weights @ log_loss(odds, y) + weights @ (prices + RIDGE * weights / 2)
        return value, np.append(errors.sum(), by_pattern @ errors + prices + RIDGE * weights) * units

    bounds = Bounds(np.append(-np.inf, np.zeros(len(prices))), np.append(MAX_INTERCEPT, most) / units)
    options = {"maxiter": 300, "ftol": 1e-7}
    return (
        minimize(loss, start / units, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x * units
    )
