"""The default recipe: a few short patterns of phrases, themes and tone, with fitted weights."""

import numpy as np
from scipy.special import expit

from modeling.features import feature_version
from modeling.patterns import Item
from modeling.recipes.calibration import best_log_odds, calibrate
from modeling.recipes.candidates import GUARD, HINT, Candidate, Evidence, graded_candidates, graded_items
from modeling.recipes.columns import Columns, phrase_column, score_table
from modeling.recipes.lasso import Selection, select, without_twins
from modeling.recipes.material import Material
from modeling.recipes.model import Model
from modeling.recipes.model_pattern import ModelPattern, strongest_first
from modeling.recipes.phrase_book import PhraseBook
from modeling.recipes.phrases import Phrase, phrase_table
from modeling.recipes.settings import Settings
from modeling.recipes.shipped import counterexamples
from modeling.recipes.teacher import TeacherInputs
from modeling.recipes.theme_lessons import FittedThemes, ThemeLessons
from modeling.recipes.vocabulary import THEME_PREFIX, TONES, banned_families, family, is_phrase

# The weight of all harmless and all hostile counterexamples, as shares of the study's. Flagging a harmless
# mention is the fault that studies teach, so that side weighs more.
COUNTEREXAMPLE_SHARES = (0.2, 0.14)
# Below this many posts the counterexamples shrink more slowly than the study, which needs their help.
SMALL_STUDY = 1500
# Patterns learn more from a teacher that commits itself, so its log odds are multiplied by this.
SHARPNESS = 4.0
# Calibration undoes the lasso's shrinking. A steeper slope comes from posts that were learned by heart.
MAX_SLOPE = 1.5
# In log odds. Patterns fit the posts that chose them better than new ones, whose best cut lies lower.
NEW_POST_ALLOWANCE = 0.6
# What a post's patterns must add up to, at the least, before it is called xenophobic: more than one hint.
MIN_POINTS = 1.1 * HINT


class CompactRecipe:
    """Rows are the labelled posts, then the unlabelled ones, then the counterexamples.

    What is prepared here depends on no label. `fit` reads only the labels of the rows that it is given.
    """

    def __init__(self, material: Material, settings: Settings, teaching: TeacherInputs) -> None:
        self._material = material
        self._settings = settings
        self._teaching = teaching
        self._shipped = counterexamples(material.reader)
        self._tones = score_table(
            [*material.posts, *material.unlabelled, *self._shipped.features], list(TONES)
        )
        self._banned = banned_families(settings.banned_patterns)
        self.lessons = ThemeLessons(material, self._shipped, settings.themes)
        self.book = PhraseBook(material, self._shipped, settings)

    def fit(self, rows: np.ndarray) -> Model:
        return self.fit_with_themes(rows)[0]

    def fit_with_themes(self, rows: np.ndarray) -> tuple[Model, FittedThemes]:
        evidence, chances = self._teach(rows)
        posts = np.flatnonzero(evidence.is_post)
        fitted = self.lessons.fit(posts, evidence.targets[posts] > 0.5)
        holds, finally_holds = (
            self._test(fitted, scores) for scores in (fitted.unseen_scores, fitted.scores)
        )

        graded = [one for one in graded_candidates(evidence, holds, finally_holds) if self._allows(one)]
        phrases = self.book.candidates(evidence, holds[GUARD])
        selection = select(graded + without_twins(phrases, evidence), evidence)

        slope, offset = calibrate(selection.margins[posts], chances[posts], MAX_SLOPE)
        without_patterns = float(slope * selection.intercept + offset)
        best_cut = self._cut(expit(slope * selection.margins + offset), evidence)
        # However common xenophobia is, a post that is more likely xenophobic than not is not let off.
        cut = max(min(best_cut - NEW_POST_ALLOWANCE, 0), without_patterns + max(slope, 1) * MIN_POINTS)
        # Half a hundredth keeps every sum of rounded contributions clear of zero.
        base = round(round(without_patterns - cut, 2) + 0.005, 3)
        wordings = self.book.wordings({item.feature for one in selection.chosen for item in one.conditions})
        columns = Columns(list(TONES), fitted.themes, list(wordings))
        by_column = {phrase_column(phrase): wording for phrase, wording in wordings.items()}
        patterns = self._patterns(selection, slope, rows, finally_holds, by_column)
        version = feature_version(self._material.reader)
        return Model(self._settings, version, columns, patterns, base, slope=1.0, offset=cut), fitted

    def trace(self, typed: str) -> tuple[list[Phrase], np.ndarray, str]:
        """How a typed phrase is read, the labelled posts that have it, and what would keep it from voting."""
        readings, y = self.book.typed.read(typed), self._material.y
        matches = phrase_table(self._material.posts, readings).sum(axis=1) > 0
        obstacle = ""
        if any(map(self.book.is_banned, readings)):
            obstacle = "banned"
        elif any(map(self.book.naming.only_names, readings)):
            obstacle = "name-alone"
        elif y[matches].sum() < y.mean() * matches.sum() and any(map(self.book.naming.is_insult, readings)):
            obstacle = "insult"
        return readings, matches, obstacle

    def _teach(self, rows: np.ndarray) -> tuple[Evidence, np.ndarray]:
        """What to learn from, and each post's chance of being xenophobic, by its label or the teacher."""
        material, sentence_labels = self._material, self._shipped.y
        first_unlabelled, first_sentence = len(material.y), len(material.y) + len(material.unlabelled)
        places = np.arange(len(self._tones))
        is_labelled = np.isin(places, rows)
        is_post = is_labelled | ((places >= first_unlabelled) & (places < first_sentence))
        is_sentence = np.zeros(len(places), dtype=bool)
        is_sentence[first_sentence:] = self._shipped.is_new & self._settings.counterexamples

        chances = np.zeros(len(places))
        chances[rows], chances[first_sentence:] = material.y[rows], sentence_labels
        targets = chances.copy()
        if material.unlabelled:
            odds = self._teaching.odds(self._teaching.fit(rows, material.y[rows]))[first_unlabelled:]
            chances[first_unlabelled:first_sentence] = expit(odds)
            targets[first_unlabelled:first_sentence] = expit(SHARPNESS * odds)

        weights = is_post.astype(float)
        posts = int(is_post.sum())
        total = np.sqrt(posts * max(posts, SMALL_STUDY))
        for label, share in enumerate(COUNTEREXAMPLE_SHARES):
            members = is_sentence & (targets == label)
            weights[members] = share * total / max(int(members.sum()), 1)
        return Evidence(targets, weights, is_labelled, is_post, is_sentence), chances

    def _test(self, fitted: FittedThemes, theme_scores: np.ndarray) -> dict[Item, np.ndarray]:
        """For each tone and theme at each level, the rows in which it holds."""
        columns = [*TONES, *(THEME_PREFIX + name for name in fitted.themes.names)]
        values = dict(zip(columns, [*self._tones.T, *theme_scores[: len(self._tones)].T], strict=True))
        return {item: values[item.feature] > item.value for item in graded_items(fitted.themes.names)}

    def _allows(self, candidate: Candidate) -> bool:
        """No banned pattern, not even narrowed by a further item."""
        return not self._banned & {family(candidate.conditions), family(candidate.conditions[:1])}

    def _cut(self, scores: np.ndarray, evidence: Evidence) -> float:
        """The threshold that suits the study's posts, as far as they are known."""
        weights = self._material.weights
        if weights is None:
            return best_log_odds(scores, evidence.is_post)
        return best_log_odds(scores[: len(weights)], weights * evidence.is_labelled[: len(weights)])

    def _patterns(
        self,
        selection: Selection,
        slope: float,
        rows: np.ndarray,
        finally_holds: dict[Item, np.ndarray],
        wordings: dict[str, str],
    ) -> list[ModelPattern]:
        y = self._material.y[rows]
        totals = np.bincount(y).tolist()
        patterns = []
        for candidate, weight in zip(selection.chosen, selection.contributions.tolist(), strict=True):
            if is_phrase(candidate.conditions[0].feature):
                matches = np.isin(rows, candidate.rows)
            else:
                matches = np.all([finally_holds[item][rows] for item in candidate.conditions], axis=0)
            counts = np.bincount(y[matches], minlength=2).tolist()
            if contribution := round(slope * weight, 2):
                patterns.append(
                    ModelPattern.counted(candidate.conditions, contribution, counts, totals, wordings)
                )
        return strongest_first(patterns)
