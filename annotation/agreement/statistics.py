"""Agreement coefficients for nominal categories, with any number of raters and missing ratings.

Units that were rated alike are counted together, so the cost does not grow with their number.
A coefficient that is undefined for the data is None. The formulas are those of Gwet's Handbook of
Inter-Rater Reliability (2014), in which a unit with one rating counts toward the chance agreement
of Fleiss' kappa and AC1, and toward nothing else.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from statistics import quantiles

# One unit's ratings, sorted, since it does not matter who gave which.
Unit = tuple[str, ...]
# How many units got each set of ratings.
Units = Mapping[Unit, int]
# How many units got each (first rater's, second rater's) pair of ratings.
Table = Mapping[tuple[str, str], int]

RESAMPLES = 1000
# Large panels rate in hundreds of different ways. They get fewer resamples, to bound the time.
FEWEST_RESAMPLES = 200
MOST_DRAWS = 40_000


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


def coefficients(units: Units) -> Coefficients:
    shared = shared_units(units)
    if not shared:
        return Coefficients(None, None, None, None, {})
    observed = sum(count * agreeing_share(unit) for unit, count in shared.items()) / sum(shared.values())
    totals = category_totals(shared)
    prevalence = {category: total / totals.total() for category, total in sorted(totals.items())}
    if len(totals) == 1:
        return Coefficients(None, None, None, observed, prevalence)
    disagreement = sum(count * disagreement_in(unit) for unit, count in shared.items())
    shares = mean_category_shares(units)
    return Coefficients(
        alpha=alpha_from(disagreement, list(totals.values())),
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


def alpha_interval(units: Units, seed: int = 0) -> tuple[float, float] | None:
    """A 95% interval from Rubin's Bayesian bootstrap over the units.

    It needs one draw for each set of ratings, where the classical bootstrap needs one for each unit.
    Without any disagreement every resample gives 1, which says nothing, so there is no interval.
    """
    shared = dict(sorted(shared_units(units).items()))
    disagreements = [disagreement_in(unit) for unit in shared]
    if not any(disagreements):
        return None
    columns = [[unit.count(category) for unit in shared] for category in category_totals(shared)]
    size = sum(shared.values())
    draw = random.Random(seed).gammavariate
    alphas = []
    for _ in range(max(FEWEST_RESAMPLES, min(RESAMPLES, MOST_DRAWS // len(shared)))):
        weights = [draw(count, 1) for count in shared.values()]
        scale = size / sum(weights)
        totals = [scale * sum(map(mul, weights, column)) for column in columns]
        alphas.append(alpha_from(scale * sum(map(mul, weights, disagreements)), totals))
    low, *_, high = quantiles(alphas, n=40, method="inclusive")
    return low, high


def shared_units(units: Units) -> dict[Unit, int]:
    return {unit: count for unit, count in units.items() if len(unit) > 1}


@lru_cache(maxsize=4096)
def agreeing_share(unit: Unit) -> float:
    """Of all pairs of the unit's ratings."""
    return sum(same * (same - 1) for same in Counter(unit).values()) / (len(unit) * (len(unit) - 1))


def disagreement_in(unit: Unit) -> float:
    """What the unit adds off the diagonal of Krippendorff's coincidence matrix."""
    return len(unit) * (1 - agreeing_share(unit))


def category_totals(units: Units) -> Counter[str]:
    totals: Counter[str] = Counter()
    for unit, count in units.items():
        for category in unit:
            totals[category] += count
    return totals


def mean_category_shares(units: Units) -> list[float]:
    sums: dict[str, float] = defaultdict(float)
    for unit, count in units.items():
        for category in unit:
            sums[category] += count / len(unit)
    size = sum(sums.values())
    return [part / size for part in sums.values()]


def alpha_from(disagreement: float, category_totals: Sequence[float]) -> float:
    ratings = sum(category_totals)
    expected = (ratings**2 - sum(total**2 for total in category_totals)) / (ratings - 1)
    return 1 - disagreement / expected


def beyond_chance(observed: float, chance: float) -> float:
    return (observed - chance) / (1 - chance)
