"""How often each rater and group gives an answer. People can agree on most posts and still differ here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from statistics import NormalDist

from annotation.agreement.groups import Patterns
from annotation.agreement.options import options_in
from annotation.agreement.statistics import rate_interval
from annotation.models import Member

MOST_LISTED = 200
MOST_COMPARED_GROUPS = 12
FEWEST_POSTS_FOR_A_GAP = 30


@dataclass(frozen=True)
class Share:
    option: str
    share: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Rate:
    name: str
    group: str
    posts: int
    shares: list[Share]


@dataclass(frozen=True)
class Gap:
    """Between two groups, on the posts that both labelled."""

    option: str
    higher: str
    lower: str
    shares: tuple[float, float]
    posts: int
    # In standard errors.
    strength: float


def rater_rates(patterns: Patterns, members: Mapping[int, Member], options: Sequence[str]) -> list[Rate]:
    return rates(patterns, lambda rater: (members[rater].name, members[rater].group), options)


def group_rates(patterns: Patterns, members: Mapping[int, Member], options: Sequence[str]) -> list[Rate]:
    return rates(patterns, lambda rater: (members[rater].group, members[rater].group), options)


def rates(
    patterns: Patterns, owner_of: Callable[[int], tuple[str, str]], options: Sequence[str]
) -> list[Rate]:
    """For those with the most posts, by group and name."""
    owned: dict[tuple[str, str], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for pattern, count in patterns.items():
        for owner, ratings in gathered(pattern, owner_of).items():
            owned[owner][tuple(sorted(ratings))] += count
    found = []
    for name, group in sorted(owned, key=lambda owner: -owned[owner].total())[:MOST_LISTED]:
        units = [
            ([options_in(rating) for rating in unit], count) for unit, count in owned[name, group].items()
        ]
        shares = []
        for option in options:
            posts: Counter[tuple[int, int]] = Counter()
            for unit, count in units:
                posts[sum(option in chosen for chosen in unit), len(unit)] += count
            share, low, high = rate_interval(posts)
            shares.append(Share(option, share, (low, high)))
        found.append(Rate(name, group, owned[name, group].total(), shares))
    return sorted(found, key=lambda rate: (rate.group, rate.name))


def clearest_gap(patterns: Patterns, members: Mapping[int, Member], options: Sequence[str]) -> Gap | None:
    """Only one that chance does not explain, allowing for the number of gaps looked at."""
    sizes = Counter(members[rater].group for pattern in patterns for rater, _ in pattern)
    compared = {group for group, _ in sizes.most_common(MOST_COMPARED_GROUPS)}
    shared: dict[tuple[str, str], Counter[tuple[tuple[str, ...], ...]]] = defaultdict(Counter)
    for pattern, count in patterns.items():
        ratings = gathered(pattern, lambda rater: members[rater].group)
        for first, second in combinations(sorted(compared & ratings.keys()), 2):
            shared[first, second][tuple(sorted(ratings[first])), tuple(sorted(ratings[second]))] += count
    gaps = [
        gap_between(pair, posts, option)
        for pair, posts in shared.items()
        if posts.total() >= FEWEST_POSTS_FOR_A_GAP
        for option in options
    ]
    # With two options, the rarer one gives the more telling ratio.
    gap = max(gaps, key=lambda gap: (round(gap.strength, 6), -gap.shares[0]), default=None)
    return gap if gap and gap.strength > NormalDist().inv_cdf(1 - 0.025 / len(gaps)) else None


def gap_between(groups: tuple[str, str], posts: Counter[tuple[tuple[str, ...], ...]], option: str) -> Gap:
    rows = [
        (*(sum(option in options_in(rating) for rating in unit) / len(unit) for unit in sides), count)
        for sides, count in posts.items()
    ]
    first, second = (sum(row[side] * row[2] for row in rows) / posts.total() for side in (0, 1))
    # The spread of the posts' differences if the groups were alike, as in McNemar's test.
    error = sqrt(sum(count * (one - other) ** 2 for one, other, count in rows)) / posts.total()
    (low, lower), (high, higher) = sorted(zip((first, second), groups, strict=True))
    return Gap(option, higher, lower, (high, low), posts.total(), (high - low) / error if error else 0)


def gathered[Owner: Hashable](
    pattern: tuple[tuple[int, str], ...], owner_of: Callable[[int], Owner]
) -> dict[Owner, list[str]]:
    ratings = defaultdict(list)
    for rater, rating in pattern:
        ratings[owner_of(rater)].append(rating)
    return ratings
