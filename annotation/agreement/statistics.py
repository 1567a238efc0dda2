"""Agreement coefficients and rates, with any number of raters and missing ratings.

Units that were rated alike are counted together, so the cost does not grow with their number.
A coefficient that is undefined for the data is None. The formulas are those of Gwet's Handbook of
Inter-Rater Reliability (2014), in which a unit with one rating counts toward the chance agreement
of Fleiss' kappa and AC1, and toward nothing else. Ordinal alpha is that of Krippendorff (2011).
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from math import sqrt
from statistics import quantiles

# One unit's ratings, sorted, since it does not matter who gave which.
Unit = tuple[str, ...]
# How many units got each set of ratings.
Units = Mapping[Unit, int]
# How many units got each (first rater's, second rater's) pair of ratings.
Table = Mapping[tuple[str, str], int]
# The categories from lowest to highest. Empty where they have no order.
Scale = Sequence[str]

RESAMPLES = 1000
# Large panels rate in hundreds of different ways. They get fewer resamples, to bound the time.
FEWEST_RESAMPLES = 200
MOST_DRAWS = 20_000
Z_95 = 1.959964


@dataclass(frozen=True)
class Coefficients:
    alpha: float | None
    fleiss: float | None
    ac1: float | None
    observed: float | None
    # Each category's share of the ratings that can be compared.
    prevalence: dict[str, float]


def count_units(ratings: Iterable[Iterable[str]]) -> Counter[Unit]:
    return Counter(tuple(sorted(unit)) for unit in ratings)


def coefficients(units: Units, scale: Scale = ()) -> Coefficients:
    """Only alpha heeds the scale."""
    shared = shared_units(units)
    if not shared:
        return Coefficients(None, None, None, None, {})
    observed = sum(count * agreeing_share(unit) for unit, count in shared.items()) / sum(shared.values())
    totals = category_totals(shared)
    prevalence = {category: total / sum(totals.values()) for category, total in sorted(totals.items())}
    if len(totals) == 1:
        return Coefficients(None, None, None, observed, prevalence)
    shares = mean_category_shares(units)
    return Coefficients(
        alpha=alpha_of(shared, scale),
        fleiss=beyond_chance(observed, sum(share**2 for share in shares)),
        ac1=beyond_chance(observed, sum(share * (1 - share) for share in shares) / (len(shares) - 1)),
        observed=observed,
        prevalence=prevalence,
    )


def cohen_kappa(table: Table) -> float | None:
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    if len(firsts.keys() | seconds.keys()) < 2:
        return None
    size = firsts.total()
    observed = sum(count for (first, second), count in table.items() if first == second) / size
    return beyond_chance(observed, sum(firsts[name] * seconds[name] for name in firsts) / size**2)


def alpha_of(shared: Mapping[Unit, float], scale: Scale) -> float:
    """The units have two ratings or more, of two categories or more between them."""
    totals = category_totals(shared)
    ratings = sum(totals.values())
    if not scale:
        observed = sum(count * len(unit) * (1 - agreeing_share(unit)) for unit, count in shared.items())
        return 1 - observed * (ratings - 1) / (ratings**2 - sum(total**2 for total in totals.values()))

    # Two steps of a scale are as far apart as their middle ranks among all ratings.
    rank, below = {}, 0.0
    for category in scale:
        rank[category] = below + totals[category] / 2
        below += totals[category]

    def spread(counted: Iterable[tuple[str, float]], size: float) -> float:
        ranks = [(rank[category], count) for category, count in counted]
        mean = sum(place * count for place, count in ranks) / size
        return sum(count * (place - mean) ** 2 for place, count in ranks) * size / (size - 1)

    within = sum(count * spread(zip(unit, repeat(1)), len(unit)) for unit, count in shared.items())
    return 1 - within / spread(totals.items(), ratings)


def alpha_interval(units: Units, scale: Scale = (), seed: int = 0) -> tuple[float, float] | None:
    """A 95% interval from Rubin's Bayesian bootstrap over the units.

    It needs one draw for each set of ratings, where the classical bootstrap needs one for each unit.
    """
    shared: dict[Unit, float] = dict(sorted(shared_units(units).items()))
    categories = list(category_totals(shared))
    if len(categories) < 2:
        return None
    unanimous = all(agreeing_share(unit) == 1 for unit in shared)
    if unanimous:
        # Every resample would give 1. The lower end is that of a sample with one disagreement more.
        shared[categories[0], categories[1]] = 1
    size = sum(shared.values())
    draw = random.Random(seed).gammavariate
    alphas = []
    for _ in range(max(FEWEST_RESAMPLES, min(RESAMPLES, MOST_DRAWS // len(shared)))):
        weights = [draw(count, 1) for count in shared.values()]
        factor = size / sum(weights)
        alphas.append(alpha_of({unit: factor * w for unit, w in zip(shared, weights, strict=True)}, scale))
    low, *_, high = quantiles(alphas, n=40, method="inclusive")
    return low, 1.0 if unanimous else high


def rate_interval(posts: Mapping[tuple[int, int], int]) -> tuple[float, float, float]:
    """A share of ratings, and Wilson's 95% interval. `posts` counts those with each (hits, ratings).

    Ratings of one post are alike, so the interval rests on the effective number of ratings, which lies
    between that of the posts and that of the ratings.
    """
    ratings = sum(size * count for (_, size), count in posts.items())
    rate = sum(hits * count for (hits, _), count in posts.items()) / ratings
    variance = sum(count * (hits - rate * size) ** 2 for (hits, size), count in posts.items()) / ratings**2
    effective = min(rate * (1 - rate) / variance, ratings) if variance else sum(posts.values())
    pull = Z_95**2 / effective
    half = sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    return rate, max((rate + pull / 2 - half) / (1 + pull), 0), min((rate + pull / 2 + half) / (1 + pull), 1)


def category_totals(units: Mapping[Unit, float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for unit, count in units.items():
        for category in unit:
            totals[category] += count
    return totals


def shared_units(units: Units) -> dict[Unit, int]:
    return {unit: count for unit, count in units.items() if len(unit) > 1}


@lru_cache(maxsize=4096)
def agreeing_share(unit: Unit) -> float:
    """Of all pairs of the unit's ratings."""
    return sum(same * (same - 1) for same in Counter(unit).values()) / (len(unit) * (len(unit) - 1))


def mean_category_shares(units: Units) -> list[float]:
    sums: dict[str, float] = defaultdict(float)
    for unit, count in units.items():
        for category in unit:
            sums[category] += count / len(unit)
    size = sum(sums.values())
    return [part / size for part in sums.values()]


def beyond_chance(observed: float, chance: float) -> float:
    return (observed - chance) / (1 - chance)
