"""The names of the experiment's parts. This module imports no scientific library."""

from importlib.util import find_spec
from typing import NamedTuple

from modeling.errors import TooFewLabels

FORMAT_VERSION = 1

REPRESENTATIONS = {"bow": "BOW", "tfidf": "TF-IDF", "word2vec": "word2vec", "inter": "INTER"}
CLASSIFIERS = {
    "c45": "C4.5",
    "knn": "kNN",
    "rusboost": "RUSBoost",
    "underbagging": "UnderBagging",
    "pbc4cip": "PBC4cip",
}
FOLD_KINDS = {"stratified": "Stratified", "dob-scv": "DOB-SCV"}
METRICS = {
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "roc_area": "ROC area",
}

MIN_POSTS_PER_CLASS = 10
NO_WORD2VEC = "The word2vec combinations need gensim, which has no release for this Python yet."


class Cell(NamedTuple):
    """One representation with one classifier."""

    representation: str
    classifier: str

    @property
    def name(self) -> str:
        return f"{REPRESENTATIONS[self.representation]} + {CLASSIFIERS[self.classifier]}"

    @property
    def interpretable(self) -> bool:
        """Whether a person can read both the features and the model, as the paper's Table 8 has it."""
        return self.representation == "inter" and self.classifier != "knn"


CELLS = [Cell(representation, classifier) for representation in REPRESENTATIONS for classifier in CLASSIFIERS]


def available_cells() -> list[Cell]:
    """The cells that this installation can run."""
    return [cell for cell in CELLS if cell.representation != "word2vec" or find_spec("gensim")]


def check_label_counts(xenophobic: int, non_xenophobic: int) -> None:
    if min(xenophobic, non_xenophobic) < MIN_POSTS_PER_CLASS:
        raise TooFewLabels(
            f"The experiment needs at least {MIN_POSTS_PER_CLASS} different posts with each label. "
            f"There are {xenophobic:,} xenophobic and {non_xenophobic:,} non-xenophobic."
        )
