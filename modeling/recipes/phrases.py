"""Phrases are runs of lemmas. Find the common ones, find where they occur, and word them as people do."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, compress, pairwise, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from modeling.features import PostFeatures
from modeling.features.words import COMMA

Phrase = tuple[str, ...]

# Stands between posts, so that no phrase runs from one into the next. No lemma is empty.
_GAP = ""
_LONGEST_INITIALS = 4
_MOSTLY = 0.7


class Occurrences(NamedTuple):
    """One entry each time that a phrase occurs."""

    rows: np.ndarray
    first_words: np.ndarray  # the place of the phrase's first word among the post's lemmas
    last_words: np.ndarray
    phrases: np.ndarray

    def table(self, row_count: int, phrase_count: int) -> sparse.csr_array:
        """Posts × phrases, true where the post has the phrase."""
        flags = np.ones(len(self.rows), dtype=bool)
        return sparse.csr_array((flags, (self.rows, self.phrases)), shape=(row_count, phrase_count))


def find_phrases(posts: Sequence[PostFeatures], phrases: Sequence[Phrase]) -> Occurrences:
    words = _run_together(posts)
    kinds: dict[tuple[int, bool], dict[Phrase, int]] = defaultdict(dict)
    for number, phrase in enumerate(phrases):
        kinds[len(phrase), passes_commas(phrase)][phrase] = number
    found = [np.empty((3, 0), dtype=np.intp)]
    for (length, skips), numbers in sorted(kinds.items()):
        is_read = [word != COMMA for word in words] if skips else [True] * len(words)
        read, places = list(compress(words, is_read)), np.flatnonzero(is_read)
        runs = zip(*(read[offset:] for offset in range(length)), strict=False)
        matches = np.fromiter(map(numbers.get, runs, repeat(-1)), dtype=np.intp)
        hits = np.flatnonzero(matches >= 0)
        found.append(np.array([places[hits], places[hits + length - 1], matches[hits]]))
    firsts, lasts, matches = np.hstack(found)
    starts = np.cumsum([0, *(len(post.lemmas) + 1 for post in posts)])
    rows = np.searchsorted(starts, firsts, side="right") - 1
    return Occurrences(rows, firsts - starts[rows], lasts - starts[rows], matches)


def passes_commas(phrase: Phrase) -> bool:
    """“China lied, people died” is one saying, but “a rapist, migrant-hater” is no “rapist migrant”."""
    return len(phrase) > 2 and COMMA not in phrase


def phrase_table(posts: Sequence[PostFeatures], phrases: Sequence[Phrase]) -> sparse.csr_array:
    return find_phrases(posts, phrases).table(len(posts), len(phrases))


def common_phrases(posts: Sequence[PostFeatures], longest: int, min_count: int) -> list[Phrase]:
    """Every phrase of up to `longest` words that occurs `min_count` times, in alphabetical order."""
    words = _run_together(posts)
    numbers: dict[str, int] = {_GAP: 0}
    word_numbers = np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int64)

    # Runs are counted as numbers, since millions of tuples would not fit in memory.
    phrases = []
    places = np.arange(len(words))
    runs = np.zeros(len(words), dtype=np.int64)
    for length in range(1, longest + 1):
        last_words = word_numbers[places + length - 1]
        places, runs = places[last_words > 0], (runs * len(numbers) + last_words)[last_words > 0]
        _, firsts, runs, counts = np.unique(runs, return_index=True, return_inverse=True, return_counts=True)
        phrases += [tuple(words[place : place + length]) for place in places[firsts[counts >= min_count]]]
        is_common = counts[runs] >= min_count
        places, runs = places[is_common], runs[is_common]
    return sorted(phrases)


def contains_any(phrase: Phrase, parts: set[Phrase]) -> bool:
    return bool(parts) and not parts.isdisjoint(_parts(phrase))


def commonest_wordings(
    phrases: Sequence[Phrase], posts: Sequence[PostFeatures], texts: Sequence[str]
) -> dict[Phrase, str]:
    """How each phrase is most often written: “send them back” for the lemmas send, they, back."""
    wordings: dict[Phrase, Counter[str]] = defaultdict(Counter)
    hashtags: dict[Phrase, Counter[str]] = defaultdict(Counter)
    for phrase, written in _as_written(phrases, posts, texts):
        # A hashtag that the words are only part of does not read as them, unless there is no other wording.
        if _is_plain(written) or written.lower() == f"#{phrase[0]}":
            is_shouted = written.isupper() and len(written) > _LONGEST_INITIALS
            wordings[phrase][" ".join((written.lower() if is_shouted else written).split())] += 1
        elif _is_hashtag(written):
            hashtags[phrase][written] += 1
    commonest = {phrase: counts.most_common(1)[0][0] for phrase, counts in (hashtags | wordings).items()}
    # Phrases that are written alike keep their lemmas, so that no two read the same.
    uses = Counter(commonest.values())
    return {phrase: wording for phrase, wording in commonest.items() if uses[wording] == 1}


def chance_runs(
    phrases: Sequence[Phrase], posts: Sequence[PostFeatures], texts: Sequence[str]
) -> set[Phrase]:
    """Those whose words are mostly kept apart by a link, a mention or punctuation: “#Virus #ChinaLied”."""
    balance: Counter[Phrase] = Counter()
    for phrase, written in _as_written([one for one in phrases if len(one) > 1], posts, texts):
        balance[phrase] += 1 if _is_plain(written) or _is_hashtag(written) else -1
    return {phrase for phrase, count in balance.items() if count < 0}


def fragments(phrases: Sequence[Phrase], posts: Sequence[PostFeatures], texts: Sequence[str]) -> set[Phrase]:
    """Those that mostly run on into a main word, or are part of one and the same longer phrase.

    So “make China” and “China pay” both give way to “make China pay”.
    """
    phrases = [one for one in phrases if len(one) > 1]
    found = find_phrases(posts, phrases)
    joins = [_joins(post, text) for post, text in zip(posts, texts, strict=True)]
    runs_on = np.zeros((len(phrases), 2))
    for row, first, last, number in np.column_stack(found).tolist():
        backwards, forwards = joins[row]
        runs_on[number] += first in backwards, last in forwards
    counts = np.bincount(found.phrases, minlength=len(phrases))
    count_of = dict(zip(phrases, counts.tolist(), strict=True))
    pieces = {
        part
        for phrase, count in count_of.items()
        for part in _parts(phrase)
        if part != phrase and count > _MOSTLY * count_of.get(part, np.inf)
    }
    return pieces.union(compress(phrases, runs_on.max(axis=1) > _MOSTLY * counts))


def _parts(phrase: Phrase) -> Iterator[Phrase]:
    return (phrase[start:end] for start, end in combinations(range(len(phrase) + 1), 2))


def _joins(post: PostFeatures, text: str) -> tuple[set[int], set[int]]:
    """The places of the words that are written together with a main word before them, and with one after."""
    main = set(post.cleaned.split())
    # The words of a hashtag share its span.
    together = [
        place
        for place, (one, other) in enumerate(pairwise(post.spans))
        if one == other or (text[one[1] : other[0]] == " " and "#" not in (text[one[0]], text[other[0]]))
    ]
    backwards = {place + 1 for place in together if post.lemmas[place] in main}
    return backwards, {place for place in together if post.lemmas[place + 1] in main}


def _as_written(
    phrases: Sequence[Phrase], posts: Sequence[PostFeatures], texts: Sequence[str]
) -> Iterator[tuple[Phrase, str]]:
    for row, first, last, number in np.column_stack(find_phrases(posts, phrases)).tolist():
        phrase, spans = phrases[number], posts[row].spans
        start, end = spans[first][0], spans[last][1]
        # “Don't” is two lemmas, and a phrase may begin with the second.
        while start and texts[row][start - 1].isalpha():
            start -= 1
        yield phrase, texts[row][start:end]


def _is_plain(written: str) -> bool:
    return all(unicodedata.category(sign)[0] not in "PS" or sign in "'’-" for sign in written)


def _is_hashtag(written: str) -> bool:
    return written.startswith("#") and written[1:].isalnum()


def _run_together(posts: Iterable[PostFeatures]) -> list[str]:
    words: list[str] = []
    for post in posts:
        words += post.lemmas
        words.append(_GAP)
    return words
