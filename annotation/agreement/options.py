"""Agreement on each option of a question, and which options get confused. Plain Python."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

from annotation.agreement.statistics import Unit, Units, alpha_interval, coefficients, shared_units
from annotation.codebook.definition import SEPARATOR

MOST_CONFUSIONS = 10


@dataclass(frozen=True)
class OptionFigures:
    """On choosing this option or not."""

    option: str
    share: float
    alpha: float | None
    alpha_interval: tuple[float, float] | None
    observed: float | None


@dataclass(frozen=True)
class Confusion:
    first: str
    second: str
    # On which one rater chose the first without the second, and another the second without the first.
    posts: int


def options_in(rating: str) -> set[str]:
    """A rating of several choices is their names, joined."""
    return set(rating.split(SEPARATOR)) - {""}


def by_option(units: Units, options: Sequence[str], with_intervals: bool) -> list[OptionFigures]:
    """For the options that somebody chose on a shared post."""
    sizes: Counter[int] = Counter()
    chosen: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for unit, count in shared_units(units).items():
        sizes[len(unit)] += count
        for option, hits in Counter(option for rating in unit for option in options_in(rating)).items():
            chosen[option][hits, len(unit)] += count

    figures = []
    for option in filter(chosen.__contains__, options):
        yes_or_no: Counter[Unit] = Counter({("no",) * size: count for size, count in sizes.items()})
        for (hits, size), count in chosen[option].items():
            yes_or_no[("no",) * size] -= count
            yes_or_no[("no",) * (size - hits) + ("yes",) * hits] += count
        found = coefficients(+yes_or_no)
        interval = alpha_interval(+yes_or_no) if with_intervals else None
        figures.append(OptionFigures(option, found.prevalence["yes"], found.alpha, interval, found.observed))
    return figures


def confusions(units: Units, options: Sequence[str]) -> list[Confusion]:
    """The commonest first."""
    posts: Counter[tuple[str, ...]] = Counter()
    for unit, count in units.items():
        pairs = {
            tuple(sorted(pair, key=options.index))
            for one, other in combinations(map(options_in, set(unit)), 2)
            for pair in product(one - other, other - one)
        }
        posts.update(dict.fromkeys(sorted(pairs), count))
    return [Confusion(first, second, count) for (first, second), count in posts.most_common(MOST_CONFUSIONS)]
