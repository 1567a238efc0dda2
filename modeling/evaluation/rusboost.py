"""RUSBoost: AdaBoost.M2 over C4.5 trees, each grown on a balanced sample."""

from typing import Any, Self

import numpy as np
from imblearn.under_sampling import RandomUnderSampler

from modeling.evaluation.c45 import C45

MARGIN = 1e-9


class RUSBoost:
    """For the classes 0 and 1.

    imbalanced-learn's version boosts by another rule (SAMME), and gives up when its first tree is no better
    than chance, which happens in small studies. Here such a tree just has next to no say.
    """

    def __init__(self, n_trees: int, seed: int) -> None:
        self.n_trees = n_trees
        self.seed = seed

    def fit(self, X: Any, y: np.ndarray) -> Self:
        sampler = RandomUnderSampler(random_state=np.random.RandomState(self.seed))
        weights = np.ones(len(y))
        self.trees_, self.says_ = [], []
        for _ in range(self.n_trees):
            sample, sample_y = sampler.fit_resample(X, y)
            tree = C45().fit(sample, sample_y, weights[sampler.sample_indices_])
            belief_in_truth = tree.predict_proba(X)[np.arange(len(y)), y]
            loss = np.clip(np.average(1 - belief_in_truth, weights=weights), MARGIN, 0.5 - MARGIN)
            odds = loss / (1 - loss)
            weights *= odds**belief_in_truth
            weights = np.maximum(weights / weights.mean(), MARGIN)
            self.trees_.append(tree)
            self.says_.append(-np.log(odds))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return np.average([tree.predict_proba(X) for tree in self.trees_], axis=0, weights=self.says_)
