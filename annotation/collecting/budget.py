"""Sharing a run's cap between its searches."""

import math
from collections.abc import Sequence

from annotation.collecting.terms import TERMS
from annotation.models import Collection, Search


def next_request(
    collection: Collection, searches: Sequence[Search], unanswered: int
) -> tuple[Search, int] | None:
    """The search to read next and how many posts to ask for, or None when the run is over.

    Neutral searches come first and stop at their share, so what they cannot use goes to the topical ones.
    """
    terms = TERMS[collection.source]
    left = collection.cap - unanswered - sum(search.fetched for search in searches)
    neutral_share = collection.cap * collection.neutral_percent // 100
    neutral_left = neutral_share - sum(search.fetched for search in searches if search.neutral)

    for neutral, allowed in [(True, min(left, neutral_left)), (False, left)]:
        unread = [search for search in searches if search.neutral == neutral and not search.exhausted]
        if not unread or allowed < terms.smallest_page:
            continue
        behind = min(unread, key=lambda search: search.fetched)
        even_share = math.ceil((allowed + sum(search.fetched for search in unread)) / len(unread))
        size = min(max(even_share - behind.fetched, terms.smallest_page), terms.largest_page, allowed)
        if 0 < allowed - size < terms.smallest_page:
            # Leave no remainder that is too small to ask for.
            size = allowed if allowed <= terms.largest_page else allowed - terms.smallest_page
        return behind, size
    return None
