"""The passages of a post that are marked for a theme or a tone."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from modeling.features import PostFeatures
from modeling.features.dictionary import is_negation
from modeling.features.evidence import word_evidence
from modeling.features.words import PAUSES

MOST_PASSAGES = 2
# A second passage must add this share of what the first adds.
RIVAL_SHARE = 0.6
# A word is telling when it adds this share of what the post's most telling word adds.
WORD_SHARE = 0.3
# How many main words a passage may have, and how many others may stand between two telling ones.
MOST_WORDS, MOST_SKIPPED = 6, 1
# A passage runs on to the end of its clause over so many words.
NEAR_EDGE = 2


def telling_passages(
    post: PostFeatures, directions: dict[str, np.ndarray]
) -> dict[str, list[tuple[int, int]]]:
    """For each direction in the embedding, the runs of words that add most to it.

    A lone “came” is no reason that anyone could cite, but “back to where you came” is.
    """
    if not (directions and post.lemmas):
        return {name: [] for name in directions}
    main = {word for word in post.cleaned.split() if len(word) > 2 and not is_negation(word, post.language)}
    # Small words count only in a post of nothing else.
    main = main or set(post.lemmas).difference(PAUSES)
    places = [place for place, lemma in enumerate(post.lemmas) if lemma in main]
    evidence = word_evidence(post, np.transpose(list(directions.values())))[places]
    passages = {}
    for name, values in zip(directions, evidence.T.tolist(), strict=True):
        ranked = sorted(_runs(post, list(zip(places, values, strict=True))), reverse=True)[:MOST_PASSAGES]
        passages[name] = sorted(span for total, span in ranked if total >= _share(RIVAL_SHARE, ranked[0][0]))
    return passages


def _runs(post: PostFeatures, words: list[tuple[int, float]]) -> Iterator[tuple[float, tuple[int, int]]]:
    """Each run of telling words within a clause: what it adds, and where it stands in the text."""
    enough = _share(WORD_SHARE, max(value for _, value in words))
    telling = [number for number, (_, value) in enumerate(words) if value >= enough]
    runs = [telling[:1]]
    for one, other in pairwise(telling):
        is_near = other - one <= 1 + MOST_SKIPPED and other - runs[-1][0] < MOST_WORDS
        in_one_clause = set(PAUSES).isdisjoint(post.lemmas[words[one][0] : words[other][0]])
        if not (is_near and in_one_clause):
            runs.append([])
        runs[-1].append(other)
    for run in runs:
        first, last = words[run[0]][0], words[run[-1]][0]
        span = post.spans[_clause_edge(post, first, -1)][0], post.spans[_clause_edge(post, last, 1)][1]
        yield sum(words[number][1] for number in run), span


def _clause_edge(post: PostFeatures, place: int, step: int) -> int:
    """The clause's first or last word if it is near, so that “where they came” does not lose its “from”."""
    for edge in range(place, place + step * (NEAR_EDGE + 1), step):
        if not 0 <= edge + step < len(post.lemmas) or post.lemmas[edge + step] in PAUSES:
            return edge
    return place


def _share(share: float, best: float) -> float:
    """The best always passes, even where no word adds anything."""
    return min(best, share * best)
