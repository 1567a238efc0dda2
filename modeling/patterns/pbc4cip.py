"""PBC4cip as a scikit-learn classifier."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from modeling.patterns.filters import filter_patterns
from modeling.patterns.forest import PatternForest
from modeling.patterns.pattern import Pattern, count_support


def vote_weights(support: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Patterns × classes: what each pattern adds to each class's score when it matches."""
    imbalance = (1 - priors) / max(len(priors) - 1, 1)
    totals = support.sum(axis=0)
    return imbalance * support / np.where(totals > 0, totals, 1)


class PBC4cip(ClassifierMixin, BaseEstimator):
    """A classifier of contrast patterns, made for imbalanced classes.

    Each leaf of a forest of unpruned trees gives a pattern. Every pattern that matches a row votes for every
    class with its support there, weighted toward the rare classes. A row that matches none gets the priors.

    The table may be an array, a sparse matrix or a data frame. A data frame's text, category and boolean
    columns are nominal. An item is false on a missing value.

    Parameters
    ----------
    n_trees : int, default=15
        Trees to mine patterns from.
    random_state : int, RandomState or None, default=None
        Seeds the features that each node draws.
    max_depth : int or None, default=None
        The most tests on the way to a leaf.
    general_only : bool, default=False
        Remove duplicates, and each pattern that implies a more general one of its class.
    min_support : float, default=0.0
        Remove patterns that match less than this share of their class.
    max_patterns : int or None, default=None
        Keep this many patterns of each class, those of highest support.

    Attributes
    ----------
    patterns_ : list of Pattern
    votes_ : ndarray of shape (n_patterns, n_classes)
        What each pattern adds to each class's score.
    classes_, class_prior_ : ndarray of shape (n_classes,)

    References
    ----------
    Pérez-Landa, Loyola-González and Medina-Pérez (2021), sections 2.2 and 4.3.

    Examples
    --------
    >>> table = pd.DataFrame({"anger": [0.0, 0.25, 0.75, 1.0]})
    >>> PBC4cip(n_trees=1).fit(table, ["calm", "calm", "hostile", "hostile"]).patterns_[1]
    <anger > 0.5 → hostile (support calm: 0, hostile: 1)>
    """

    _patterns: list[Pattern] | None

    def __init__(
        self,
        n_trees: int = 15,
        random_state: int | np.random.RandomState | None = None,
        *,
        max_depth: int | None = None,
        general_only: bool = False,
        min_support: float = 0.0,
        max_patterns: int | None = None,
    ) -> None:
        self.n_trees = n_trees
        self.random_state = random_state
        self.max_depth = max_depth
        self.general_only = general_only
        self.min_support = min_support
        self.max_patterns = max_patterns

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Mine the patterns, count their support and filter them."""
        self._check_parameters()
        y = validate_data(self, y=y)
        table = self._check_table(X, reset=True)
        check_consistent_length(table, y)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        self.class_prior_ = np.bincount(y) / len(y)

        self._forest = PatternForest(table, y, self.n_trees, self.max_depth, self.random_state)
        self._support = count_support(self._forest.match(table), y)
        # A leaf that only rows with gaps reached has no support at all.
        self._keep(np.flatnonzero(self._support.any(axis=1)))
        if self.general_only or self.min_support or self.max_patterns:
            self._keep(
                filter_patterns(
                    self.patterns_,
                    general_only=self.general_only,
                    min_support=self.min_support,
                    max_patterns=self.max_patterns,
                )
            )
        self.votes_ = vote_weights(self._support, self.class_prior_)
        return self

    @property
    def patterns_(self) -> list[Pattern]:
        """Written out on first use: on a table of words they take far more memory than their trees."""
        check_is_fitted(self)
        if self._patterns is None:
            labels = self.classes_.tolist()
            self._patterns = [
                Pattern(items, dict(zip(labels, shares, strict=True)))
                for items, shares in zip(self._forest.conjunctions(), self._support.tolist(), strict=True)
            ]
        return self._patterns

    def match(self, X: Any) -> sparse.csr_array:
        """Rows × `patterns_`, true where the pattern matches the row."""
        check_is_fitted(self)
        return self._forest.match(self._check_table(X, reset=False))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the vote. It leans toward rare classes, so it is not calibrated."""
        scores = self.match(X) @ self.votes_
        scores[~scores.any(axis=1)] = self.class_prior_
        return scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest score."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _keep(self, indices: np.ndarray | list[int]) -> None:
        self._forest.keep(indices)
        self._support = self._support[indices]
        self._patterns = None

    def _check_parameters(self) -> None:
        check_scalar(self.n_trees, "n_trees", Integral, min_val=1)
        check_scalar(self.min_support, "min_support", Real, min_val=0, max_val=1)
        if self.max_patterns is not None:
            check_scalar(self.max_patterns, "max_patterns", Integral, min_val=1)

    def _check_table(self, X: Any, *, reset: bool) -> Any:
        """Check the columns' names and number. A data frame stays one, to keep its nominal columns."""
        return validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=isinstance(X, pd.DataFrame),
            accept_sparse="csr",
            dtype="numeric" if reset else None,
            ensure_all_finite="allow-nan",
        )
