"""The patterns that may be chosen: those that keep the rules, and have real evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse
from scipy.special import bdtr, bdtrc, betaincinv, logit

from modeling.features.names import STANCE
from modeling.patterns import Item
from modeling.recipes.theme_list import THEMES, role_of
from modeling.recipes.vocabulary import (
    HOSTILE_TONES,
    STANCE_LEVELS,
    THEME_LEVELS,
    THEME_PREFIX,
    TONES,
    tone_levels,
)

# A name or a plain word votes only when this holds too.
GUARD = Item(STANCE, ">", STANCE_LEVELS[0])

MIN_POSTS = 5
# Of a language's thousands of ordinary words, some are in a handful of xenophobic posts by chance.
MIN_ORDINARY_WORD_POSTS = 15
MIN_LABELLED = 3
# A small study leans on the counterexamples. With each so many labels, a theme needs one more of its posts.
LABELS_FOR_A_POST = 200
# How rarely chance would give a contrast: among all posts, and among those that people labelled.
CHANCE = 0.001
LABELLED_CHANCE = 0.05
# The share of its posts that a pattern must be sure to find xenophobic. A word that neither sounds
# negative nor has to do with groups needs more: it must be the study's code word.
SHARE = 0.4
CODE_WORD_SHARE = 0.7
# Where xenophobia is rare, multiplying its odds by this is enough beside the guard.
GUARDED_ODDS = 4.0
SURE = 0.025
MAX_CONTRAST = 4.0
# A phrase costs about 1. Themes and tone overlap so much that, at that price, chance would choose among them.
GRADED_PRICE = 3.0
OWN_THEME_PRICE = 0.5
GUARD_PRICE = 1.3
# The most that a rare name or a plain word weighs. The guard is a low bar, so a post needs another reason.
HINT = 1.0


@dataclass(frozen=True, eq=False)
class Evidence:
    """One fit's view of the rows. Those that it must not learn from have no weight, and are in no mask."""

    targets: np.ndarray  # a label, or the teacher's
    weights: np.ndarray
    is_labelled: np.ndarray  # a post that people labelled
    is_post: np.ndarray  # any of the study's posts
    is_sentence: np.ndarray  # a counterexample

    def count(self, matches: sparse.csc_array | np.ndarray, among: np.ndarray) -> Counts:
        """`matches` is rows × patterns."""
        return Counts(
            posts=matches.T @ among.astype(np.float32),
            xenophobic=matches.T @ (among * self.targets).astype(np.float32),
            usual=float(self.targets[among].mean()) if among.any() else 0.5,
        )


@dataclass(frozen=True, eq=False)
class Counts:
    """For each pattern, the posts that it matches and how many of them are xenophobic."""

    posts: np.ndarray
    xenophobic: np.ndarray
    usual: float  # the share of xenophobic posts, matched or not

    @cached_property
    def contrasts(self) -> np.ndarray:
        """How far a match moves the log odds, smoothed."""
        shares = (self.xenophobic + self.usual) / (self.posts + 1)
        return np.clip(logit(shares) - logit(self.usual), -MAX_CONTRAST, MAX_CONTRAST)

    @property
    def excess(self) -> np.ndarray:
        return self.xenophobic - self.usual * self.posts

    def chance(self, signs: np.ndarray | int = 1, usual: np.ndarray | float | None = None) -> np.ndarray:
        """How often chance alone gives so many xenophobic posts, or for a sign of -1 so few."""
        share = self.usual if usual is None else usual
        posts, xenophobic = self.posts.round().astype(int), self.xenophobic.round()
        return np.where(signs > 0, bdtrc(xenophobic - 1, posts, share), bdtr(xenophobic, posts, share))

    def surely_above(self, share: float) -> np.ndarray:
        others = np.maximum(self.posts - self.xenophobic, 0)
        return betaincinv(self.xenophobic + 0.5, others + 0.5, SURE) > share


@dataclass(frozen=True, eq=False)
class Candidate:
    conditions: tuple[Item, ...]
    rows: np.ndarray  # those that it matches
    sign: int  # 1 if it can only vote for xenophobic, and -1 if only against
    price: float
    most: float = np.inf  # the highest weight that it may get


def graded_items(theme_names: list[str]) -> list[Item]:
    tones = [Item(name, ">", level) for name in TONES for level in tone_levels(name)]
    return tones + [
        Item(THEME_PREFIX + name, ">", level) for name, level in product(theme_names, THEME_LEVELS)
    ]


def graded_candidates(
    evidence: Evidence, holds: dict[Item, np.ndarray], finally_holds: dict[Item, np.ndarray]
) -> list[Candidate]:
    """Patterns of tone and themes. Supports count `finally_holds`, the matches of the finished model."""
    forms = list(_graded_forms(evidence, holds))
    signs = np.array([sign for _, sign in forms])
    matches, final = (
        np.column_stack([np.all([table[item] for item in conditions], axis=0) for conditions, _ in forms])
        for table in (holds, finally_holds)
    )
    is_own = np.array([_is_own_theme(conditions[0]) for conditions, _ in forms])
    is_clear = np.zeros(len(forms), dtype=bool)
    for among in (evidence.is_labelled, evidence.is_sentence):
        counts = evidence.count(matches, among)
        is_clear |= (counts.posts >= MIN_POSTS) & (
            counts.chance(signs) < np.where(is_own, LABELLED_CHANCE, CHANCE)
        )
    # A reader would be misled by a pattern that votes against the label with which it is commoner.
    supports = evidence.count(final, evidence.is_labelled)
    agrees = (signs * supports.excess > 1e-3) | (supports.posts == 0)
    fewest_posts = min(MIN_POSTS, evidence.is_labelled.sum() // LABELS_FOR_A_POST)
    is_backed = is_own | (supports.posts >= fewest_posts)
    return [
        Candidate(conditions, np.flatnonzero(matches[:, number]), sign, _price(conditions))
        for number, (conditions, sign) in enumerate(forms)
        if is_clear[number] and agrees[number] and is_backed[number]
    ]


def _is_own_theme(item: Item) -> bool:
    """The study asked for it, so it is one of few, and needs less evidence and pays less."""
    return item.feature not in TONES and item.feature.removeprefix(THEME_PREFIX) not in THEMES


def _price(conditions: tuple[Item, ...]) -> float:
    price = OWN_THEME_PRICE if _is_own_theme(conditions[0]) else GRADED_PRICE
    return price * GUARD_PRICE ** (len(conditions) - 1)


def _graded_forms(
    evidence: Evidence, holds: dict[Item, np.ndarray]
) -> Iterator[tuple[tuple[Item, ...], int]]:
    """Each way in which a tone or a theme may vote. So an insult is never an excuse."""
    for item, matches in holds.items():
        name = item.feature.removeprefix(THEME_PREFIX)
        if item.feature in HOSTILE_TONES and item.value == tone_levels(name)[0]:
            # So many posts are a little angry, or may be hostile, that it is no reason by itself.
            continue
        if item.feature in HOSTILE_TONES or role_of(name) == "hostile":
            yield (item,), 1
        elif item.feature in TONES or role_of(name) == "harmless":
            # Hardly any of its posts is xenophobic at any degree, so chance would choose among them.
            if item.value == THEME_LEVELS[0]:
                yield (item,), -1
        else:
            yield from (((item, Item(STANCE, ">", level)), 1) for level in STANCE_LEVELS[1:])
            if name not in THEMES:
                # A study's own theme votes as a name does, until its posts show that it is more.
                yield (item, GUARD), 1
                calm = evidence.count(
                    matches[:, None], (evidence.is_post | evidence.is_sentence) & ~holds[GUARD]
                )
                if calm.surely_above(SHARE)[0]:
                    yield (item,), 1
                elif (matches & holds[GUARD]).sum() < matches.sum() / 2:
                    yield (item,), -1


def telling_phrases(
    evidence: Evidence, table: sparse.csc_array, share: float, among: np.ndarray | bool = True
) -> np.ndarray:
    """Which columns are evidence of xenophobia, and surely find more than this share of posts xenophobic.

    No phrase is evidence against: most words are absent from xenophobic posts by chance, and would excuse
    one that has them.
    """
    posts = evidence.count(table, evidence.is_post & among)
    labelled = evidence.count(table, evidence.is_labelled & among)
    return (
        (posts.posts >= MIN_POSTS)
        & (posts.chance() < CHANCE)
        & (labelled.xenophobic >= MIN_LABELLED)
        & (labelled.chance(usual=evidence.targets[evidence.is_labelled].mean()) < LABELLED_CHANCE)
        & posts.surely_above(share)
    )
