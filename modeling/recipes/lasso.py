"""Logistic regression in which each weight pays its own price, and cannot change sign."""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from modeling.recipes.calibration import log_loss

# Keeps a weight finite when it has no price and its pattern never errs.
RIDGE = 0.05


def fit_lasso(
    votes: sparse.csc_array, y: np.ndarray, row_weights: np.ndarray, prices: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The intercept, then a weight of 0 or more for each column of `votes`. `start` has the same layout."""
    by_pattern = votes.T
    # In these units the loss curves about equally in every direction, which saves most of the steps.
    units = 1 / np.sqrt(1 + 0.1 * np.append(row_weights.sum(), abs(by_pattern) @ row_weights))

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        intercept, weights = scaled[0] * units[0], scaled[1:] * units[1:]
        odds = intercept + votes @ weights
        errors = row_weights * (expit(odds) - y)
        value = row_weights @ log_loss(odds, y) + weights @ (prices + RIDGE * weights / 2)
        return value, np.append(errors.sum(), by_pattern @ errors + prices + RIDGE * weights) * units

    bounds = Bounds(np.append(-np.inf, np.zeros(len(prices))), np.inf)
    options = {"maxiter": 150, "ftol": 1e-5}
    return (
        minimize(loss, start / units, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x * units
    )
