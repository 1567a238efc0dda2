"""Agreement of a set of posts: among everyone, between two raters, and by discipline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from annotation.agreement.ratings import Ratings
from annotation.agreement.statistics import Table, Unit, Units, coefficients, cohen_kappa, shared_units
from annotation.models import XENOPHOBIC, Member

# How many posts got each set of (rater's id, rating).
Patterns = Mapping[tuple[tuple[int, str], ...], int]

# Pairs grow with the square of the raters, and a crowd-labelled file can bring thousands.
MOST_PAIRED_RATERS = 60


@dataclass(frozen=True)
class Figures:
    # The posts on which two or more of the group's raters can be compared.
    posts: int
    alpha: float | None
    fleiss: float | None
    ac1: float | None
    observed: float | None
    # The xenophobic share of the ratings on those posts.
    prevalence: float | None


@dataclass(frozen=True)
class Comparison(Figures):
    """Two raters, two disciplines, or one discipline with itself."""

    first: str
    second: str
    cohen: float | None

    @property
    def title(self) -> str:
        return f"Within {self.first}" if self.first == self.second else f"{self.first} and {self.second}"


def count_patterns(posts: Iterable[Ratings]) -> Patterns:
    return Counter(tuple(ratings.items()) for ratings in posts)


def units_of(patterns: Patterns) -> Units:
    units: Counter[Unit] = Counter()
    for pattern, count in patterns.items():
        units[tuple(sorted([value for _, value in pattern]))] += count
    return units


def measure(units: Units) -> dict[str, Any]:
    """The fields of `Figures`."""
    found = coefficients(units)
    prevalence = found.prevalence.get(XENOPHOBIC, 0.0) if found.prevalence else None
    return vars(found) | {"posts": sum(shared_units(units).values()), "prevalence": prevalence}


def compare(first: str, second: str, table: Table, posts: int) -> Comparison:
    units: Counter[Unit] = Counter()
    for pair, count in table.items():
        units[tuple(sorted(pair))] += count
    return Comparison(
        **measure(units) | {"posts": posts}, first=first, second=second, cohen=cohen_kappa(table)
    )


def shared_posts_by_rater(patterns: Patterns) -> Counter[int]:
    shared: Counter[int] = Counter()
    for pattern, count in patterns.items():
        if len(pattern) > 1:
            for rater, _ in pattern:
                shared[rater] += count
    return shared


def by_pair(patterns: Patterns, names: Mapping[int, str]) -> list[Comparison]:
    """Each two of the named raters who share a post."""
    tables: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for pattern, count in patterns.items():
        named = sorted([(names[rater], value) for rater, value in pattern if rater in names])
        for (first, first_value), (second, second_value) in combinations(named, 2):
            tables[first, second][first_value, second_value] += count
    return [compare(*pair, table, table.total()) for pair, table in sorted(tables.items())]


def by_discipline(patterns: Patterns, members: Mapping[int, Member]) -> list[Comparison]:
    """Within each discipline, then between each two, where every pair of ratings across them is a unit."""
    within: dict[str, Counter[Unit]] = defaultdict(Counter)
    between: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    posts: Counter[tuple[str, str]] = Counter()
    for pattern, count in discipline_patterns(patterns, members).items():
        ratings: dict[str, list[str]] = defaultdict(list)
        for discipline, value in pattern:
            ratings[discipline].append(value)
        for discipline, values in ratings.items():
            if len(values) > 1:
                within[discipline][tuple(values)] += count
        for first, second in combinations(ratings, 2):
            posts[first, second] += count
            for pair in product(ratings[first], ratings[second]):
                between[first, second][pair] += count
    return [
        *(
            Comparison(**measure(within[name]), first=name, second=name, cohen=None)
            for name in sorted(within)
        ),
        *(compare(*pair, between[pair], posts[pair]) for pair in sorted(between)),
    ]


def discipline_patterns(
    patterns: Patterns, members: Mapping[int, Member]
) -> Counter[tuple[tuple[str, str], ...]]:
    """Far fewer than the raters' own patterns, and sorted."""
    counted: Counter[tuple[tuple[str, str], ...]] = Counter()
    for pattern, count in patterns.items():
        counted[tuple(sorted([(members[rater].group, value) for rater, value in pattern]))] += count
    return counted
