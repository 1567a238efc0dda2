"""What each label stands for, so that the model's figures can be of the study's posts."""

from dataclasses import dataclass

import numpy as np

from annotation.findings.evidence import Evidence
from annotation.models import Study


@dataclass(frozen=True)
class Weights:
    # By the id of a labelled post: how many posts it stands for, with itself and its near-copies.
    by_post: dict[int, float]
    # The posts that none stands for, because no round has covered them.
    uncovered: int


def weights(study: Study) -> Weights | None:
    """None where too few posts were drawn by chance, and too many have no label."""
    evidence = Evidence(study)
    whole = evidence.xenophobic.whole()
    if whole.share is None:
        return None
    survey = evidence.survey
    known = np.flatnonzero(survey.known)
    own = np.ones(len(known)) if whole.counted else evidence.weights[known]
    summed = np.bincount(survey.sources[known], own)
    posts = np.flatnonzero(summed > 1e-6)
    return Weights(
        dict(zip(evidence.census.ids[posts].tolist(), summed[posts].tolist(), strict=True)), whole.uncovered
    )
