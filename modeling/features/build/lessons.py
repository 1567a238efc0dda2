"""Gather the tables of all scores into one, so that the network reads each text once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.features.encoder import Reading

# A row of a table this long weighs 1. Rows of shorter tables weigh more, or their scores would be neglected.
_USUAL_ROWS = 15_000


@dataclass(frozen=True, eq=False)
class Lessons:
    """A lesson is one table of one score."""

    names: list[str]  # of the scores
    score_numbers: np.ndarray  # for each lesson, its score's place in `names`
    readings: list[Reading]
    targets: np.ndarray  # texts × lessons, from 0 to 1
    weights: np.ndarray  # texts × lessons, 0 where the table lacks the text


def gather_lessons(tables: dict[str, list[pd.DataFrame]]) -> Lessons:
    """Held-out rows stay out, and a repeated row counts as often as it occurs."""
    lessons = [table[~table["held_out"]] for group in tables.values() for table in group]
    rows = pd.concat([table.assign(lesson=number) for number, table in enumerate(lessons)])
    answers = rows.groupby(["plain", "lesson"])["target"]
    targets = answers.mean().unstack(fill_value=0)
    counts = answers.size().unstack(fill_value=0)
    return Lessons(
        names=list(tables),
        score_numbers=np.repeat(np.arange(len(tables)), [len(group) for group in tables.values()]),
        readings=rows.drop_duplicates("plain").set_index("plain")["reading"][targets.index].tolist(),
        targets=targets.to_numpy(np.float32),
        weights=(counts * np.sqrt(_USUAL_ROWS / counts.sum())).to_numpy(np.float32),
    )
