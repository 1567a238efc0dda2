"""The INTER representation as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.features.names import NAMES, keyword_column
from modeling.features.post import PostFeatures


def inter_table(features: Sequence[PostFeatures], keywords: Sequence[str]) -> pd.DataFrame:
    """One row for each post: the 27 label-free features, then 1 or 0 for each keyword."""
    columns = {name: [post.values[name] for post in features] for name in NAMES}
    padded = [f" {post.cleaned} " for post in features]
    for keyword in keywords:
        whole_words = f" {keyword} "
        columns[keyword_column(keyword)] = [whole_words in cleaned for cleaned in padded]
    return pd.DataFrame({name: np.array(column, dtype=float) for name, column in columns.items()})
