"""A model's opinion on one post, arranged for people to read."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from operator import itemgetter

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy

from annotation.models import XENOPHOBIC, Member, Post, Status, Suggestion, SuggestionPattern
from annotation.posts.blindness import note_seen, posts_explained_to, posts_open_to

SHOWN_ON_EACH_SIDE = 3
MAX_WEAKER = 20
MAX_DECIMALS = 8
MAX_QUOTED = 4
# Longer than this, a text would push the verdict off the screen.
LONG_TEXT = 600

# Why the model has no opinion, by the code in `Suggestion.reason`.
NO_OPINION = {
    "no-words": gettext_lazy("The post has no words to judge."),
    "too-long": gettext_lazy("The post is too long for the model to read."),
    "other-language": gettext_lazy("The post seems to be in a language that this model cannot read."),
}


def reason_in_words(code: str) -> str:
    """Release 0.1.0 stored the sentence itself."""
    return str(NO_OPINION.get(code, code))


def sentence_of(pattern: SuggestionPattern) -> str:
    """In the reader's language, where the pattern was stored as codes."""
    return import_string(settings.PATTERN_WORDING)(pattern.clauses) if pattern.clauses else pattern.sentence


@dataclass(frozen=True)
class Segment:
    text: str
    # "for" or "against" a xenophobic verdict, "marked" by an expert, or "" for plain text.
    tone: str = ""


@dataclass(frozen=True)
class Reason:
    """Voters that differ only in degree. Listed apart, they would crowd out every other reason."""

    patterns: list[SuggestionPattern]

    @property
    def pattern(self) -> SuggestionPattern:
        """The one that says the most, since it matches the fewest posts."""
        return min(self.patterns, key=lambda pattern: pattern.support_xenophobic + pattern.support_other)

    @property
    def contribution(self) -> float:
        return sum(pattern.contribution for pattern in self.patterns)

    @property
    def sentence(self) -> str:
        return sentence_of(self.pattern)

    @property
    def tone(self) -> str:
        return "for" if self.contribution > 0 else "against"


@dataclass(frozen=True)
class Line(Reason):
    points: Decimal
    # The words of the post that it rests on, but for those that its sentence quotes already.
    words: list[str]


@dataclass(frozen=True)
class Explanation:
    """`base`, the points of all `lines` and `rest` add up to `total` exactly, as printed."""

    suggestion: Suggestion
    patterns: Sequence[SuggestionPattern]
    segments: list[Segment]
    lines: list[Line]
    # The strongest of the reasons that `rest` sums up, and how many there are in all.
    weaker: list[Line]
    rest_count: int
    base: Decimal
    rest: Decimal
    total: Decimal
    similar: list[Post] = field(default_factory=list)

    @property
    def reason(self) -> str:
        return reason_in_words(self.suggestion.reason)

    @property
    def verdict_first(self) -> bool:
        return sum(len(segment.text) for segment in self.segments) > LONG_TEXT

    @property
    def strength(self) -> str:
        score = self.suggestion.score or 0
        confidence = score if self.suggestion.label == XENOPHOBIC else 1 - score
        return "strong" if confidence >= 0.9 else "moderate" if confidence >= 0.7 else "weak"


def explain(
    text: str, suggestion: Suggestion, patterns: Iterable[SuggestionPattern], similar: Iterable[Post] = ()
) -> Explanation:
    """Arrange a suggestion, saved or not. `patterns` are those that voted."""
    voters = sorted(patterns, key=lambda pattern: -abs(pattern.contribution))
    reasons = reasons_among(voters)
    in_favour = [reason for reason in reasons if reason.contribution > 0][:SHOWN_ON_EACH_SIDE]
    against = [reason for reason in reasons if reason.contribution <= 0][:SHOWN_ON_EACH_SIDE]
    shown = in_favour + against if suggestion.label == XENOPHOBIC else against + in_favour

    # The paper's votes are tiny fractions, so the number of decimals follows the largest figure.
    largest = max([abs(suggestion.base), *(abs(pattern.contribution) for pattern in voters)]) or 1
    decimals = min(max(2, 1 - math.floor(math.log10(largest))), MAX_DECIMALS)
    # Rounding must not carry a close vote across zero.
    exact = suggestion.base + sum(pattern.contribution for pattern in voters)
    while decimals < MAX_DECIMALS and 0 < abs(exact) <= (len(shown) + 2) / 2 * 10**-decimals:
        decimals += 1

    def points(value: float) -> Decimal:
        return round(Decimal(value), decimals)

    def places(reason: Reason) -> list[tuple[int, int]]:
        numbers = {pattern.number for pattern in reason.patterns}
        return sorted({(start, end) for start, end, number in suggestion.spans if number in numbers})

    def line(reason: Reason) -> Line:
        quoted = reason.pattern.sentence.casefold()
        found = dict.fromkeys(text[start:end] for start, end in places(reason))
        words = [words for words in found if f"“{words.casefold()}”" not in quoted]
        return Line(reason.patterns, points(reason.contribution), words[:MAX_QUOTED])

    lines = list(map(line, shown))
    others = [reason for reason in reasons if reason not in shown]
    rest = points(sum(reason.contribution for reason in others))
    base = points(suggestion.base)
    listed = shown + others[:MAX_WEAKER]
    spans = [(start, end, reason.tone) for reason in listed for start, end in places(reason)]
    return Explanation(
        suggestion=suggestion,
        patterns=voters,
        segments=split_at(text, spans),
        lines=lines,
        weaker=list(map(line, others[:MAX_WEAKER])),
        rest_count=len(others),
        base=base,
        rest=rest,
        total=base + rest + sum(line.points for line in lines),
        similar=list(similar),
    )


def reasons_among(voters: Sequence[SuggestionPattern]) -> list[Reason]:
    """Strongest first."""
    groups = defaultdict(list)
    for pattern in voters:
        groups[pattern.family or pattern.number, pattern.contribution > 0].append(pattern)
    return sorted(map(Reason, groups.values()), key=lambda reason: -abs(reason.contribution))


def explanations_for(member: Member, posts: Sequence[Post]) -> dict[int, Explanation]:
    """The active model's explanations by post id, for those posts on which the member may see them."""
    study = member.study
    texts = {post.id: post.text for post in posts}
    suggestions = list(
        Suggestion.objects.of(study).filter(post__in=posts_explained_to(member).filter(id__in=texts))
    )
    if not suggestions:
        return {}
    numbers = {number for suggestion in suggestions for number in suggestion.pattern_numbers}
    voters = SuggestionPattern.objects.filter(study=study, version=study.model_version, number__in=numbers)
    patterns = {pattern.number: pattern for pattern in voters}
    similar = settled_posts(member, [post_id for suggestion in suggestions for post_id in suggestion.similar])
    note_seen(member, {*similar, *(suggestion.post_id for suggestion in suggestions if suggestion.label)})
    return {
        suggestion.post_id: explain(
            texts[suggestion.post_id],
            suggestion,
            [patterns[number] for number in suggestion.pattern_numbers],
            [similar[post_id] for post_id in suggestion.similar if post_id in similar],
        )
        for suggestion in suggestions
    }


def settled_posts(member: Member, post_ids: Iterable[int]) -> dict[int, Post]:
    """None for an expert, to whom they would give away the answers to later gold posts."""
    if not (member.is_reviewer or member.is_admin):
        return {}
    return posts_open_to(member).filter(id__in=post_ids, status=Status.FINAL, erased=False).in_bulk()


def split_at(text: str, spans: Sequence[tuple[int, int, str]]) -> list[Segment]:
    """Cut a text into plain and highlighted pieces. Where spans overlap, the one listed first shows."""
    tones = [""] * len(text)
    for start, end, tone in reversed(spans):
        tones[start:end] = [tone] * len(tones[start:end])
    pieces = groupby(zip(text, tones, strict=True), key=itemgetter(1))
    return [Segment("".join(map(itemgetter(0), piece)), tone) for tone, piece in pieces]
