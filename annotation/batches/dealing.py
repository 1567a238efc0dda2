"""Dealing posts evenly among experts. Plain Python: posts and experts are only ids here."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

from annotation.errors import Refused


def deal(
    posts: Sequence[int],
    disciplines: Mapping[int, str],
    *,
    shared: int,
    raters: int,
    mix_disciplines: bool,
    rng: Random,
    skipped_by: Mapping[int, Collection[int]] | None = None,
) -> dict[int, list[int]]:
    """Each expert's posts. The first `shared` posts go to `raters` experts each, the rest to one.

    Nobody gets a post that they have skipped.
    """
    hands: dict[int, list[int]] = {expert: [] for expert in disciplines}
    groups = disciplines if mix_disciplines else {expert: str(expert) for expert in disciplines}
    if shared and raters > len(set(groups.values())):
        needed = "different groups" if mix_disciplines else "experts"
        raise Refused(
            f"Shared posts need {raters} {needed}, but you chose {len(set(groups.values()))}. "
            "Choose more experts, or share no posts."
        )

    def willing(post: int) -> list[int]:
        return [expert for expert in hands if expert not in (skipped_by or {}).get(post, ())]

    for post in posts[:shared]:
        # Chance breaks ties, so that every pair of experts comes to share some posts.
        least_busy: dict[str, int] = {}
        for expert in sorted(willing(post), key=lambda expert: (len(hands[expert]), rng.random())):
            least_busy.setdefault(groups[expert], expert)
        for expert in list(least_busy.values())[:raters]:
            hands[expert].append(post)
    for post in posts[shared:]:
        if takers := [hands[expert] for expert in willing(post)]:
            min(takers, key=len).append(post)
    return hands


def split(hand: Sequence[int], count: int) -> list[list[int]]:
    """Up to `count` batches whose sizes differ by one at most."""
    return [list(hand[start::count]) for start in range(min(count, len(hand)))]
