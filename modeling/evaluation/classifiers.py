"""The paper's five classifiers. The baselines have KEEL's default settings."""

from typing import Any

from imblearn.ensemble import BalancedBaggingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler

from modeling.evaluation.c45 import C45
from modeling.evaluation.rusboost import RUSBoost
from modeling.patterns import PBC4cip

ENSEMBLE_SIZE = 10


def make_classifier(name: str, seed: int, *, sparse_input: bool) -> Any:
    # On counts, whose least value is zero, the two scalers agree, and only the first keeps them sparse.
    scaler = MaxAbsScaler() if sparse_input else MinMaxScaler()
    return {
        "c45": C45(),
        "knn": make_pipeline(scaler, KNeighborsClassifier(n_neighbors=1, algorithm="brute")),
        "rusboost": RUSBoost(ENSEMBLE_SIZE, seed),
        "underbagging": BalancedBaggingClassifier(
            C45(), n_estimators=ENSEMBLE_SIZE, bootstrap=False, random_state=seed
        ),
        "pbc4cip": PBC4cip(random_state=seed),
    }[name]
