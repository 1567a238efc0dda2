"""The published recipe: 37 INTER features and PBC4cip with 15 trees."""

import numpy as np

from modeling.evaluation.folds import splits, stratified_folds
from modeling.features import extract, feature_version
from modeling.features.inter import inter_table
from modeling.features.keywords import mine_keywords
from modeling.features.names import NAMES
from modeling.features.readers import PAPER
from modeling.patterns import PBC4cip
from modeling.recipes.calibration import calibrate
from modeling.recipes.columns import Columns
from modeling.recipes.material import Material
from modeling.recipes.model import Model
from modeling.recipes.model_pattern import ModelPattern, strongest_first
from modeling.recipes.phrases import Phrase, contains_any
from modeling.recipes.settings import Settings
from modeling.recipes.vocabulary import banned_families, family

TREES = 15
_CALIBRATION_FOLDS = 3


class PaperRecipe:
    def __init__(self, material: Material, settings: Settings) -> None:
        if material.reader != PAPER:
            raise ValueError(f"The paper's recipe is for English only, and needs extract(texts, {PAPER!r}).")
        self._posts = material.posts
        self._y = material.y
        self._settings = settings
        self._added = _cleaned(settings.added_phrases)
        self._banned = {tuple(phrase.split()) for phrase in _cleaned(settings.banned_phrases)}

    def fit(self, rows: np.ndarray) -> Model:
        """The vote is no probability, so a second forest on two thirds of the rows shows how to read it."""
        folds = stratified_folds(self._y[rows], _CALIBRATION_FOLDS, self._settings.seed)
        inner, held_out = next(splits(folds))
        keywords, forest = self._grow(rows[inner])
        matches = forest.match(inter_table([self._posts[row] for row in rows[held_out]], keywords))
        slope, offset = calibrate(matches @ self._contributions(forest), self._y[rows[held_out]])

        keywords, forest = self._grow(rows)
        totals = np.bincount(self._y[rows]).tolist()
        patterns = [
            ModelPattern.counted(
                pattern.items,
                contribution,
                [round(pattern.support[number] * total) for number, total in enumerate(totals)],
                totals,
            )
            for pattern, contribution in zip(
                forest.patterns_, self._contributions(forest).tolist(), strict=True
            )
            if contribution
        ]
        columns = Columns(list(NAMES), keywords=keywords)
        return Model(
            self._settings, feature_version(PAPER), columns, strongest_first(patterns), 0.0, slope, offset
        )

    def trace(self, typed: str) -> tuple[list[Phrase], np.ndarray, str]:
        """How a typed phrase is read, the labelled posts that have it, and what would keep it from voting."""
        keywords = _cleaned([typed])
        matches = np.array(
            [any(f" {one} " in f" {post.cleaned} " for one in keywords) for post in self._posts]
        )
        readings = [tuple(keyword.split()) for keyword in keywords]
        return readings, matches, "banned" if any(contains_any(one, self._banned) for one in readings) else ""

    def _grow(self, rows: np.ndarray) -> tuple[list[str], PBC4cip]:
        posts, y = [self._posts[row] for row in rows], self._y[rows]
        wanted = dict.fromkeys(mine_keywords([post.cleaned for post in posts], y) + self._added)
        keywords = [keyword for keyword in wanted if not contains_any(tuple(keyword.split()), self._banned)]
        return keywords, PBC4cip(TREES, self._settings.seed).fit(inter_table(posts, keywords), y)

    def _contributions(self, forest: PBC4cip) -> np.ndarray:
        """Each pattern's vote for xenophobic less its vote against; 0 if it is banned.

        The votes are tiny. One factor for all makes them readable and changes no verdict.
        """
        contributions = 100 * TREES * (forest.votes_[:, 1] - forest.votes_[:, 0])
        if banned := banned_families(self._settings.banned_patterns):
            contributions[[family(pattern.items) in banned for pattern in forest.patterns_]] = 0
        return contributions


def _cleaned(phrases: list[str]) -> list[str]:
    return [post.cleaned for post in extract(phrases, PAPER) if post.cleaned]
