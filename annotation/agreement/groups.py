"""Agreement of a set of posts: among everyone, between two raters, and by group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from annotation.agreement.ratings import Ratings
from annotation.agreement.statistics import Scale, Table, Unit, Units, coefficients, cohen_kappa, shared_units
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
    # The xenophobic share of the ratings on those posts. None for a question of the codebook.
    prevalence: float | None


@dataclass(frozen=True)
class Comparison(Figures):
    """Two raters, two groups, or one group with itself."""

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


def measure(units: Units, scale: Scale) -> dict[str, Any]:
    """The fields of `Figures`. All rest on the shared posts alone, so they can be compared anywhere."""
    shared = shared_units(units)
    found = coefficients(shared, scale)
    prevalence = found.prevalence.get(XENOPHOBIC, 0.0) if found.prevalence else None
    return vars(found) | {"posts": sum(shared.values()), "prevalence": prevalence}


def compare(first: str, second: str, table: Table, posts: int, scale: Scale) -> Comparison:
    units: Counter[Unit] = Counter()
    for pair, count in table.items():
        units[tuple(sorted(pair))] += count
    figures = measure(units, scale) | {"posts": posts}
    return Comparison(**figures, first=first, second=second, cohen=cohen_kappa(table))


def shared_posts_by_rater(patterns: Patterns) -> Counter[int]:
    shared: Counter[int] = Counter()
    for pattern, count in patterns.items():
        if len(pattern) > 1:
            for rater, _ in pattern:
                shared[rater] += count
    return shared


def by_pair(patterns: Patterns, names: Mapping[int, str], scale: Scale) -> list[Comparison]:
    """Each two of the named raters who share a post."""
    tables: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for pattern, count in patterns.items():
        named = sorted([(names[rater], value) for rater, value in pattern if rater in names])
        for (first, first_value), (second, second_value) in combinations(named, 2):
            tables[first, second][first_value, second_value] += count
    return [compare(*pair, table, table.total(), scale) for pair, table in sorted(tables.items())]


def by_group(patterns: Patterns, members: Mapping[int, Member], scale: Scale) -> list[Comparison]:
    """Within each group, then between each two, where every pair of ratings across them is a unit."""
    within: dict[str, Counter[Unit]] = defaultdict(Counter)
    between: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    posts: Counter[tuple[str, str]] = Counter()
    for pattern, count in group_patterns(patterns, members).items():
        ratings: dict[str, list[str]] = defaultdict(list)
        for group, value in pattern:
            ratings[group].append(value)
        for group, values in ratings.items():
            if len(values) > 1:
                within[group][tuple(values)] += count
        for first, second in combinations(ratings, 2):
            posts[first, second] += count
            for pair in product(ratings[first], ratings[second]):
                between[first, second][pair] += count
    return [
        *(
            Comparison(**measure(within[name], scale), first=name, second=name, cohen=None)
            for name in sorted(within)
        ),
        *(compare(*pair, between[pair], posts[pair], scale) for pair in sorted(between)),
    ]


def group_patterns(patterns: Patterns, members: Mapping[int, Member]) -> Counter[tuple[tuple[str, str], ...]]:
    """Far fewer than the raters' own patterns, and sorted."""
    counted: Counter[tuple[tuple[str, str], ...]] = Counter()
    for pattern, count in patterns.items():
        counted[tuple(sorted([(members[rater].group, value) for rater, value in pattern]))] += count
    return counted
