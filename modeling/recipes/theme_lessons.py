"""Which sentences and posts each theme learns from, and how it does on those that it never saw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg

from modeling.features import extract
from modeling.recipes.calibration import calibrate
from modeling.recipes.material import Material
from modeling.recipes.shipped import Sentences
from modeling.recipes.theme_list import THEMES, Role
from modeling.recipes.themes import Limits, Themes, with_intercept

MAX_POSTS = 5000
MIN_OPTION_POSTS = 10
# A post is an example of its nearest theme when the sentences alone give it this chance of showing it.
CLEAR_CHANCE = 0.2
RIDGE = 1.0
# However little a theme's examples have in common, they are taken to lie this far from an ordinary post.
MIN_DEVIATIONS = 6.0
# Log odds from an ordinary post to a typical example, until the examples show otherwise.
USUAL_SLOPE = 8.0
DECIMALS = 2


class Lesson(NamedTuple):
    names: list[str]  # of the themes that learn from these rows
    rows: np.ndarray
    shows: np.ndarray  # those rows × those themes


@dataclass(frozen=True, eq=False)
class FittedThemes:
    themes: Themes
    # Rows × themes: as the model will score each row, and as if the row had been left out of the fit.
    scores: np.ndarray
    unseen_scores: np.ndarray


class ThemeLessons:
    """Rows are the labelled posts, the unlabelled ones, the counterexamples, and an admin's sentences.

    A theme that knew only made-up sentences would learn to tell them from real posts. So posts teach it too.
    """

    def __init__(self, material: Material, shipped: Sentences, own: dict[str, list[str]]) -> None:
        posts = [*material.posts, *material.unlabelled]
        own_sentences = extract([text for texts in own.values() for text in texts], material.reader)
        rows = [*posts, *shipped.features, *own_sentences]
        self._inputs = with_intercept(rows)
        self._limits = Limits.of(rows)
        self._sentences = np.arange(len(posts), len(rows))
        self._is_new = np.ones(len(rows), dtype=bool)
        self._is_new[self._sentences[: len(shipped.texts)]] = shipped.is_new
        self._options = material.options

        self.names = list(dict.fromkeys([*THEMES, *own]))
        self._shows = np.zeros((len(rows), len(self.names)), dtype=bool)
        self._shows[self._sentences[: len(shipped.texts)], : len(THEMES)] = _themes_of(shipped.kinds)
        start = len(rows) - len(own_sentences)
        for name, texts in own.items():
            # Sentences under a built-in name add to that theme, and to the broad ones that cover it.
            added = self._shows[start : start + len(texts)]
            added[:, : len(THEMES)] = _themes_of([name])
            added[:, self.names.index(name)] = True
            start += len(texts)

        sentences = self._sentences
        weights, _ = fit_themes(self._inputs[sentences], self._shows[sentences], self._is_new[sentences])
        self._first_guess = Themes(self.names, weights).chances(self._inputs @ weights.T, self._limits)

    def fit(self, posts: np.ndarray, y: np.ndarray) -> FittedThemes:
        """From some rows of posts, and their labels or the teacher's."""
        weights: dict[str, np.ndarray] = {}
        unseen: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        for lesson in self._lessons(posts, y):
            fitted, left_out = fit_themes(self._inputs[lesson.rows], lesson.shows, self._is_new[lesson.rows])
            weights |= zip(lesson.names, fitted, strict=True)
            unseen |= {name: (lesson.rows, odds) for name, odds in zip(lesson.names, left_out.T, strict=True)}

        names = list(dict.fromkeys([*self.names, *weights]))
        themes = Themes(names, np.array([weights[name] for name in names]))
        odds = self._inputs @ themes.weights.T.astype(np.float32)
        scores = themes.chances(odds, self._limits)
        for column, name in enumerate(names):
            rows, left_out = unseen[name]
            odds[rows, column] = left_out
        return FittedThemes(themes, scores, themes.chances(odds, self._limits))

    def checks(self, fitted: FittedThemes) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each theme: whether rows that neither it nor the reader saw show it, and their scores."""
        checks = {}
        for column, name in enumerate(fitted.themes.names):
            if name not in self.names or sum(self._options.get(name, {}).values()) >= MIN_OPTION_POSTS:
                rows, shows = map(np.array, zip(*self._options[name].items(), strict=True))
            else:
                rows = self._sentences[self._is_new[self._sentences]]
                shows = self._shows[rows, column]
            checks[name] = shows, fitted.unseen_scores[rows, column]
        return checks

    def _lessons(self, posts: np.ndarray, y: np.ndarray) -> Iterator[Lesson]:
        """An option's lesson comes last, and replaces that of a theme with its name."""
        xenophobic, others = posts[y == 1][:MAX_POSTS], posts[y == 0][:MAX_POSTS]
        yield self._role_lesson("hostile", xenophobic, others)
        yield self._role_lesson("harmless", others, xenophobic)
        if own := self.names[len(THEMES) :]:
            rows = np.append(self._sentences, others)
            yield Lesson(own, rows, self._shows[rows, len(THEMES) :])
        for name, answers in self._options.items():
            answered = np.intersect1d(posts, np.array(list(answers), dtype=int))
            chosen = answered[np.array([answers[row] for row in answered.tolist()], dtype=bool)]
            rest = np.setdiff1d(np.union1d(answered, others), chosen)
            if min(len(chosen), len(rest)) >= MIN_OPTION_POSTS:
                yield self._lesson(name, chosen, rest)

    def _lesson(self, name: str, examples: np.ndarray, others: np.ndarray) -> Lesson:
        """Of one theme, from some posts, and from the sentences if it has any."""
        rows = np.append(examples, others)
        shows = np.arange(len(rows)) < len(examples)
        if name in self.names:
            rows = np.append(rows, self._sentences)
            shows = np.append(shows, self._shows[self._sentences, self.names.index(name)])
        return Lesson([name], rows, shows[:, None])

    def _role_lesson(self, role: Role, alike: np.ndarray, others: np.ndarray) -> Lesson:
        """Posts with the other label show no theme of this role. Some with its own label clearly show one."""
        names = [name for name, theme in THEMES.items() if (theme.role == "harmless") == (role == "harmless")]
        kinds = [name for name in names if THEMES[name].kinds == (name,)]
        guesses = self._first_guess[alike][:, list(map(self.names.index, kinds))]
        is_clear = guesses.max(axis=1) > CLEAR_CHANCE
        shows = self._shows[:, : len(THEMES)].copy()
        shows[alike[is_clear]] = _themes_of([kinds[kind] for kind in guesses[is_clear].argmax(axis=1)])
        # A xenophobic post shows some hostile theme, even where it is not clear which, so it stays out.
        rows = np.concatenate([self._sentences, others, alike[is_clear] if role == "hostile" else alike])
        return Lesson(names, rows, shows[rows][:, list(map(self.names.index, names))])


def _themes_of(kinds: list[str]) -> np.ndarray:
    """Examples × built-in themes."""
    return np.column_stack([np.isin(kinds, theme.kinds) for theme in THEMES.values()])


def fit_themes(inputs: np.ndarray, shows: np.ndarray, is_new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression of `shows` (rows × themes), scaled to log odds on the rows that are new to the reader.

    Gives the weights, and each row's log odds as if it had been left out. Patterns learn from those, because
    a sentence scores higher on a theme that it helped to define than any new post will.
    """
    inputs = inputs.astype(float)
    inverse = linalg.inv(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), assume_a="pos")
    weights = inverse @ (inputs.T @ shows)
    leverage = ((inputs @ inverse) * inputs).sum(axis=1, keepdims=True)
    left_out = (inputs @ weights - leverage * shows) / (1 - leverage)

    slopes, offsets = np.transpose(
        [_scale(*theme) for theme in zip(left_out[is_new].T, shows[is_new].T, strict=True)]
    )
    weights *= slopes
    weights[0] += offsets
    return weights.T.round(DECIMALS), left_out * slopes + offsets


def _scale(scores: np.ndarray, shows: np.ndarray) -> tuple[float, float]:
    unit = USUAL_SLOPE / max(scores[shows].mean(), MIN_DEVIATIONS * scores[~shows].std())
    slope, offset = calibrate(unit * scores, shows)
    return unit * slope, offset
