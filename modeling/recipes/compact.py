"""The default recipe: a few short patterns of phrases, themes and tone, with fitted weights."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.evaluation.folds import splits, stratified_folds
from modeling.features import extract, feature_version
from modeling.patterns import count_support
from modeling.recipes.calibration import best_log_odds, calibrate, log_loss
from modeling.recipes.columns import Columns, inter_values, phrase_column
from modeling.recipes.items import Items, says_something
from modeling.recipes.material import Material
from modeling.recipes.model import Model
from modeling.recipes.model_pattern import ModelPattern, strongest_first
from modeling.recipes.phrases import Phrase, common_phrases, commonest_wordings, contains_any, phrase_table
from modeling.recipes.search import MIN_MATCHES, Evidence, Search, Selection
from modeling.recipes.settings import Settings
from modeling.recipes.shipped import counterexamples
from modeling.recipes.themes import ThemeInputs, Themes, fit_themes
from modeling.recipes.vocabulary import THEMES

LONGEST_PHRASE = 3
BACKGROUND_POSTS = 1600
INNER_FOLDS = 3
# Multiples of the square root of the rows' total weight, which is how chance agreement grows.
PENALTIES = (0.4, 0.2, 0.12, 0.08, 0.055)
# The weight of all harmless and all hostile counterexamples, as shares of the study's. Flagging a harmless
# mention is the fault that studies teach, so that side weighs more.
COUNTEREXAMPLE_SHARES = (0.42, 0.22)
# Below this many labels the counterexamples shrink more slowly than the study, which needs their help.
SMALL_STUDY = 1500


class CompactRecipe:
    """Rows are the study's posts, then the counterexamples, then the examples of an admin's themes.

    What is prepared here depends on no label. `fit` reads only the study rows that it is given.
    """

    def __init__(self, material: Material, settings: Settings) -> None:
        posts, y, texts = material.posts, material.y, material.texts
        shipped = counterexamples()
        own_examples = extract([text for sentences in settings.themes.values() for text in sentences])
        rows = [*posts, *shipped.features, *own_examples]
        self._settings = settings
        self._posts = posts
        self._y = np.concatenate([y, shipped.y])
        self._counterexamples = np.arange(len(posts), len(self._y))
        self._examples = np.arange(len(posts), len(rows))
        self._theme_examples = _theme_examples(shipped.kinds, settings.themes)
        self._written = (shipped.features, shipped.texts)
        if texts is not None:
            self._written = ([*posts, *shipped.features], [*texts, *shipped.texts])

        banned = set(_as_phrases(settings.banned_phrases))
        added = _as_phrases(settings.added_phrases)
        self._added = {phrase: typed for phrase, typed in added.items() if not contains_any(phrase, banned)}
        common = filter(says_something, common_phrases(rows, LONGEST_PHRASE, MIN_MATCHES))
        phrases = [
            phrase for phrase in dict.fromkeys([*self._added, *common]) if not contains_any(phrase, banned)
        ]
        self._items = Items(list(self._theme_examples), phrases, settings.banned_patterns)
        self._phrase_table = phrase_table(rows, phrases)
        self._inter_values = inter_values(rows)

        words = common_phrases(rows[len(posts) :], longest=2, min_count=2)
        self._theme_words = [word for word in words if not contains_any(word, banned)]
        self._theme_inputs = ThemeInputs.of(rows, self._theme_words)

    def fit(self, rows: np.ndarray) -> Model:
        themes, scores, left_out_scores = self._fit_themes(rows)
        taught = np.append(rows, self._counterexamples) if self._settings.counterexamples else rows
        evidence = self._evidence(taught, left_out_scores)
        penalties, held_out = self._choose_penalty(evidence)
        search = self._search(evidence)
        *_, selection = search.path(penalties)

        # Supports count what the finished model matches, and that can turn a narrow majority round.
        study = self._evidence(rows, scores)
        while not (agrees := _agrees_with_supports(selection, study)).all():
            selection = search.refit(selection, penalties[-1], keep=agrees)

        slope, offset = calibrate(held_out, study.y)
        cut = best_log_odds(expit(slope * held_out + offset))
        patterns = self._patterns(selection, study, slope)
        columns = Columns(themes, self._items.phrases_in(selection.conjunctions))
        # Half a hundredth keeps every sum of rounded contributions clear of zero.
        base = round(round(slope * selection.intercept + offset - cut, 2) + 0.005, 3)
        return Model(self._settings, feature_version(), columns, patterns, base, slope=1.0, offset=cut)

    def _fit_themes(self, rows: np.ndarray) -> tuple[Themes, np.ndarray, np.ndarray]:
        """The themes, every row's scores, and those scores with each row left out of the fit."""
        # Real posts teach a theme what it is not. Xenophobic ones may be examples of it, so they stay out.
        ordinary = rows[self._y[rows] == 0]
        background = np.random.default_rng(self._settings.seed).permutation(ordinary)[:BACKGROUND_POSTS]
        fitted = np.append(self._examples, background)
        themes, left_out = fit_themes(
            self._theme_examples, self._theme_inputs.take(fitted), self._theme_words
        )
        scores = themes.score_inputs(self._theme_inputs)
        left_out_scores = scores.copy()
        left_out_scores[fitted] = left_out
        return themes, scores, left_out_scores

    def _evidence(self, rows: np.ndarray, theme_scores: np.ndarray) -> Evidence:
        graded = self._items.test_graded(self._inter_values[rows], theme_scores[rows])
        items = sparse.hstack([sparse.csc_array(graded), self._phrase_table[rows].tocsc()], format="csc")
        y, in_study = self._y[rows], rows < len(self._posts)
        return Evidence(items, graded.shape[1], y, _row_weights(y, in_study), in_study)

    def _search(self, evidence: Evidence) -> Search:
        return Search(evidence, self._items.allow, free=[self._items.alone(phrase) for phrase in self._added])

    def _choose_penalty(self, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
        """The penalties down to the one that does best on held-out rows, and the study's margins there."""
        penalties = np.array(PENALTIES) * np.sqrt(evidence.weights.sum())
        folds = stratified_folds(evidence.y + 2 * evidence.in_study, INNER_FOLDS, self._settings.seed)
        margins = np.empty((len(penalties), len(evidence.y)))
        for inner, held_out in splits(folds):
            path = self._search(evidence.take(inner)).path(penalties * np.sqrt(1 - 1 / INNER_FOLDS))
            unseen = evidence.take(held_out)
            margins[:, held_out] = [selection.margins(unseen) for selection in path]
        best = np.argmin(log_loss(margins, evidence.y) @ evidence.weights)
        return penalties[: best + 1], margins[best, evidence.in_study]

    def _patterns(self, selection: Selection, study: Evidence, slope: float) -> list[ModelPattern]:
        phrases = self._items.phrases_in(selection.conjunctions)
        written = commonest_wordings(phrases, *self._written) | self._added
        wordings = {phrase_column(phrase): wording for phrase, wording in written.items()}
        supports = (study.match(selection.conjunctions).T @ np.eye(2)[study.y]).astype(int).tolist()
        totals = np.bincount(study.y).tolist()
        contributions = (slope * selection.contributions).round(2).tolist()
        patterns = []
        for conjunction, support, contribution in zip(
            selection.conjunctions, supports, contributions, strict=True
        ):
            conditions = self._items.conditions(conjunction)
            patterns.append(ModelPattern.counted(conditions, contribution, support, totals, wordings))
        return strongest_first([pattern for pattern in patterns if pattern.contribution])


def _theme_examples(kinds: list[str], own_themes: dict[str, list[str]]) -> dict[str, np.ndarray]:
    """Each theme's places among the examples. An admin's theme with a shipped name adds to that theme."""
    places = {name: np.flatnonzero(np.isin(kinds, theme.kinds)) for name, theme in THEMES.items()}
    start = len(kinds)
    for name, sentences in own_themes.items():
        own = np.arange(start, start + len(sentences))
        places[name] = np.append(places[name], own) if name in places else own
        start += len(sentences)
    return places


def _as_phrases(typed: list[str]) -> dict[Phrase, str]:
    """The lemmas of what an admin typed, and the words as typed."""
    return {
        post.lemmas: text.strip() for post, text in zip(extract(typed), typed, strict=True) if post.lemmas
    }


def _row_weights(y: np.ndarray, in_study: np.ndarray) -> np.ndarray:
    """Lift the study's rare class halfway to balance, and keep the counterexamples a fixed share of it."""
    counts = np.bincount(y[in_study])
    weights = (np.sqrt(counts) / np.sqrt(counts).sum() * counts.sum() / counts)[y]
    total = np.sqrt(counts.sum() * max(counts.sum(), SMALL_STUDY))
    for label, share in enumerate(COUNTEREXAMPLE_SHARES):
        members = ~in_study & (y == label)
        weights[members] = share * total / max(members.sum(), 1)
    return weights


def _agrees_with_supports(selection: Selection, study: Evidence) -> np.ndarray:
    support = count_support(study.match(selection.conjunctions), study.y)
    return (selection.contributions * (support[:, 1] - support[:, 0]) > 0) | ~support.any(axis=1)
