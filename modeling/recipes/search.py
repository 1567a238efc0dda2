"""Choose and weigh short patterns.

The lasso runs over every conjunction of up to three items without listing them. Each round proposes those
that best fit the current errors, refits all weights, and drops the patterns whose weight fell to zero.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from modeling.recipes.lasso import fit_lasso

MAX_PATTERNS = 200
MIN_WEIGHT = 0.05
MIN_MATCHES = 5
# Two patterns are near-duplicates when this share of the rows that match either match both.
MAX_OVERLAP = 0.9

# A phrase alone costs 1. Themes and tone overlap so much that, at that price, they would crowd phrases out.
GRADED_PRICE = 2.0
EXTRA_ITEM_PRICE = 1.2
COUNTEREXAMPLE_PRICE = 1.0
EXCUSE_PRICE = 1.6
MAX_CONTRAST = 4.0
_NEW_PER_ROUND = 300
_PARENTS = 150
_PAIRED_PHRASES = 400

# Numbers of items, in rising order.
Conjunction = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The rows to learn from. The graded items (themes and tone) come first, then the phrases."""

    items: sparse.csc_array  # rows × items, true where the item holds
    graded_count: int
    y: np.ndarray
    weights: np.ndarray
    in_study: np.ndarray  # false for a counterexample

    def take(self, rows: np.ndarray) -> "Evidence":
        return Evidence(
            self.items[rows], self.graded_count, self.y[rows], self.weights[rows], self.in_study[rows]
        )

    def match(self, conjunctions: Sequence[Conjunction]) -> sparse.csc_array:
        """Rows × conjunctions, 1 where all items hold."""
        starts, rows = self.items.indptr, self.items.indices
        columns = []
        for conjunction in conjunctions:
            matched, *others = sorted(
                (rows[starts[item] : starts[item + 1]] for item in conjunction), key=len
            )
            for other in others:
                holds = np.zeros(len(self.y), dtype=bool)
                holds[other] = True
                matched = matched[holds[matched]]
            columns.append(matched)
        ends = np.cumsum([0, *map(len, columns)])
        cells = (np.ones(ends[-1]), np.concatenate([rows[:0], *columns]), ends)
        return sparse.csc_array(cells, shape=(len(self.y), len(conjunctions)))


@dataclass(frozen=True, eq=False)
class Selection:
    conjunctions: list[Conjunction]
    contributions: np.ndarray
    intercept: float

    def margins(self, evidence: Evidence) -> np.ndarray:
        return self.intercept + evidence.match(self.conjunctions) @ self.contributions


class Search:
    """`allowed` rules conjunctions out. The `free` ones pay no price, so any evidence keeps them."""

    def __init__(
        self, evidence: Evidence, allowed: Callable[[Conjunction], bool], free: Sequence[Conjunction]
    ) -> None:
        self._evidence = evidence
        self._allowed = allowed
        self._free = list(free)
        y, weights, in_study = evidence.y, evidence.weights, evidence.in_study
        self._by_class = np.column_stack([weights * (1 - y), weights * y])
        self._prior = float(np.average(y, weights=weights))
        self._support_gap = in_study * np.where(y, 1 / y[in_study].sum(), -1 / (1 - y[in_study]).sum())
        self._graded = evidence.items[:, : evidence.graded_count].astype(np.float32).toarray(order="C")
        self._singles = evidence.items.T.astype(np.float32)
        self._single_contrasts = self._contrasts(*(self._singles @ self._by_class).T)

    def path(self, penalties: Iterable[float]) -> Iterator[Selection]:
        """A selection for each penalty, from the highest down. Each starts from the one before."""
        selection = Selection([], np.empty(0), float(logit(self._prior)))
        for penalty in penalties:
            new = self._propose(selection, penalty)
            start = np.append(selection.contributions, np.zeros(len(new)))
            selection = self.refit(
                Selection(selection.conjunctions + new, start, selection.intercept), penalty
            )
            yield selection

    def refit(self, selection: Selection, penalty: float, keep: np.ndarray | None = None) -> Selection:
        """Fit the weights of the kept patterns, and go on dropping until none is weak, a twin or too many."""
        evidence, conjunctions = self._evidence, selection.conjunctions
        matches = evidence.match(conjunctions)
        signs, prices = self._signs_and_prices(conjunctions, matches)
        votes = matches @ sparse.diags_array(signs, format="csc") if conjunctions else matches
        intercept, weights = selection.intercept, np.abs(selection.contributions)
        kept = np.arange(len(conjunctions)) if keep is None else np.flatnonzero(keep)
        while True:
            start = np.append(intercept, weights[kept])
            fitted = fit_lasso(votes[:, kept], evidence.y, evidence.weights, penalty * prices[kept], start)
            intercept, weights[kept] = float(fitted[0]), fitted[1:]
            kept = kept[weights[kept] >= MIN_WEIGHT]
            survivors = kept[_survivors(matches[:, kept], weights[kept], is_free=prices[kept] == 0)]
            if len(survivors) == len(kept):
                return Selection([conjunctions[index] for index in kept], (signs * weights)[kept], intercept)
            kept = survivors

    def _propose(self, selection: Selection, penalty: float) -> list[Conjunction]:
        """New patterns whose pull on the errors is worth their price."""
        evidence = self._evidence
        errors = evidence.weights * (evidence.y - expit(selection.margins(evidence)))
        pulls = (self._singles @ errors) * self._single_contrasts
        singles: list[Conjunction] = [(item,) for item in _largest(pulls, 2 * _NEW_PER_ROUND)]
        chosen = selection.conjunctions
        pairs = self._extend(singles[:_PARENTS] + [items for items in chosen if len(items) == 1], errors)
        pairs += self._pair_phrases(errors)
        triples = self._extend([items for items in chosen if len(items) == 2], errors)

        known = set(chosen)
        fresh = dict.fromkeys(self._free + singles + pairs + triples)
        candidates = [items for items in fresh if items not in known]
        matches = evidence.match(candidates)
        signs, prices = self._signs_and_prices(candidates, matches)
        worth = signs * (matches.T @ errors) / np.maximum(prices, 1e-9)
        worth[(np.diff(matches.indptr) < MIN_MATCHES) & (prices > 0)] = 0
        # A reader would be misled by a pattern that votes against the class in which it is commoner.
        is_seen = matches.T @ evidence.in_study > 0
        worth[is_seen & (signs * (matches.T @ self._support_gap) <= 0)] = 0
        ranked = [candidates[index] for index in _largest(worth, int((worth > penalty).sum()))]
        return list(islice(filter(self._allowed, ranked), _NEW_PER_ROUND))

    def _extend(self, parents: list[Conjunction], errors: np.ndarray) -> list[Conjunction]:
        """The most promising ways to narrow a parent with one graded item."""
        parents = list(dict.fromkeys(parents))
        matches = self._evidence.match(parents).T
        against, towards, pull = (
            sparse.csr_array(matches.multiply(amounts), dtype=np.float32) @ self._graded
            for amounts in (*self._by_class.T, errors)
        )
        pulls = pull * self._contrasts(against, towards)
        best = np.argsort(-pulls, axis=1, kind="stable")[:, :3]
        places = _largest(np.take_along_axis(pulls, best, axis=1).ravel(), _NEW_PER_ROUND)
        return [tuple(sorted((*parents[place // 3], int(best.flat[place])))) for place in places]

    def _pair_phrases(self, errors: np.ndarray) -> list[Conjunction]:
        """The most promising pairs of common, telling phrases, such as “back” with “country”."""
        first = self._evidence.graded_count
        reach = np.abs(self._single_contrasts) * np.diff(self._singles.indptr)
        phrases = first + np.sort(np.argsort(-reach[first:], kind="stable")[:_PAIRED_PHRASES])
        matches = self._singles[phrases]
        against, towards, pull = (
            (matches.multiply(amounts) @ matches.T).toarray() for amounts in (*self._by_class.T, errors)
        )
        left, right = np.triu_indices(len(phrases), k=1)
        pulls = (pull * self._contrasts(against, towards))[left, right]
        return [(int(phrases[left[pair]]), int(phrases[right[pair]])) for pair in _largest(pulls, _PARENTS)]

    def _contrasts(self, against: np.ndarray, towards: np.ndarray) -> np.ndarray:
        """The smoothed log ratio of a pattern's supports, given the weight that it matches in each class."""
        odds = (towards + self._prior) / (against + 1 - self._prior)
        return np.clip(np.log(odds) - logit(self._prior), -MAX_CONTRAST, MAX_CONTRAST)

    def _signs_and_prices(
        self, conjunctions: list[Conjunction], matches: sparse.csc_array
    ) -> tuple[np.ndarray, np.ndarray]:
        """A pattern is cheap when it is short, and when it tells the classes apart on its own."""
        contrasts = self._contrasts(*(matches.T @ self._by_class).T)
        prices = np.array([self._price(items) for items in conjunctions])
        # A word such as “Friday” is in a few heavy counterexamples by chance, so their evidence costs extra.
        evidence = self._evidence
        taught = matches.T @ (evidence.weights * ~evidence.in_study)
        taught_share = taught / np.maximum(matches.T @ evidence.weights, 1e-9)
        has_phrase = np.array([items[-1] >= evidence.graded_count for items in conjunctions], dtype=bool)
        prices *= 1 + COUNTEREXAMPLE_PRICE * taught_share * has_phrase
        # Most words are in no xenophobic post by chance alone, and should not excuse one that has them.
        prices[has_phrase & (contrasts < 0)] *= EXCUSE_PRICE
        return np.sign(contrasts), prices / (np.abs(contrasts) + 0.3)

    def _price(self, conjunction: Conjunction) -> float:
        if conjunction in self._free:
            return 0.0
        is_graded = conjunction[0] < self._evidence.graded_count
        return (1 + EXTRA_ITEM_PRICE * (len(conjunction) - 1)) * (GRADED_PRICE if is_graded else 1)


def _survivors(matches: sparse.csc_array, weights: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """Drop the weaker of near-duplicates, and some of the weakest if there are too many."""
    counts = np.diff(matches.indptr)
    ranked = np.lexsort((-weights * np.sqrt(counts), ~is_free))
    if len(ranked) > MAX_PATTERNS:
        # A share at a time, because a pattern may gain weight once its rivals are gone.
        return np.sort(ranked[: max(MAX_PATTERNS, int(0.8 * len(ranked)))])
    both = (matches.T @ matches).toarray()
    overlaps = both / (counts[:, None] + counts - both)
    has_stronger_twin = np.tril(overlaps[np.ix_(ranked, ranked)] >= MAX_OVERLAP, k=-1).any(axis=1)
    return np.sort(ranked[~has_stronger_twin])


def _largest(values: np.ndarray, count: int) -> list[int]:
    return np.argsort(-values, kind="stable")[:count].tolist()
