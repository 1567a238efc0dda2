"""Searching a version's patterns."""

from collections.abc import Iterable

from django.db.models import F, Prefetch, Q, QuerySet
from django.db.models.functions import Abs, Greatest

from annotation.models import XENOPHOBIC, Member, Post, Status, Study, Verdict
from annotation.posts.blindness import is_open_to, note_seen, posts_explained_to
from annotation.posts.explanation import Segment, split_at
from modeling.recipes.vocabulary import banned_families, family_in
from modeling.site.models import Setup, Version, VersionPattern

EXAMPLES_OF_EACH_KIND = 4
MAX_SEARCH_LENGTH = 200

SORTS = {
    "strength": "Most points first",
    "reach": "Most common first",
    "contrast": "Widest gap between labels first",
}
ORDERINGS = {
    "strength": Abs("contribution"),
    "reach": Greatest("support_xenophobic", "support_other"),
    "contrast": Abs(F("support_xenophobic") - F("support_other")),
}


def find_patterns(
    version: Version, *, q: str = "", label: str = "", sort: str = "", not_in: Version | None = None
) -> QuerySet[VersionPattern]:
    patterns = version.patterns.order_by(ORDERINGS[sort or "strength"].desc(), "number")
    for word in q.split():
        patterns = patterns.filter(Q(sentence__icontains=word) | Q(items__icontains=word))
    if not_in:
        patterns = patterns.exclude(key__in=not_in.patterns.values("key"))
    return patterns.filter(label=label) if label else patterns


def pattern_history(study: Study, key: str) -> list[VersionPattern]:
    """The pattern in each version that has it, at any degree, newest first."""
    versions = Version.objects.of(study).defer("report", "settings", "keywords")
    found = VersionPattern.objects.filter(version__study=study, key__startswith=f"{family_in(key)}-")
    return list(found.order_by("-version__number", "number").prefetch_related(Prefetch("version", versions)))


def banned_keys(setup: Setup, patterns: Iterable[VersionPattern]) -> set[str]:
    """A ban also covers the patterns that differ from the banned one only in degree."""
    families = banned_families(setup.banned_patterns)
    return {pattern.key for pattern in patterns if family_in(pattern.key) in families}


def example_posts(member: Member, pattern: VersionPattern) -> list[tuple[Post, list[Segment]]]:
    """A few labelled posts of each class that match one of the active version's patterns, its own first."""
    fits = Q(
        suggestions__version=member.study.model_version, suggestions__patterns__contains=f" {pattern.number} "
    )
    shown = posts_explained_to(member).filter(is_open_to(member), erased=False)
    labelled = shown.filter(fits, status__in=[Status.FINAL, Status.PROVISIONAL])
    tone = "for" if pattern.label == XENOPHOBIC else "against"
    examples: list[tuple[Post, list[Segment]]] = []
    for label in sorted(Verdict.values, key=lambda label: label != pattern.label):
        for post in labelled.filter(label=label).annotate(spans=F("suggestions__spans"))[
            :EXAMPLES_OF_EACH_KIND
        ]:
            words = [(start, end, tone) for start, end, number in post.spans if number == pattern.number]
            examples.append((post, split_at(post.text, words)))
    note_seen(member, [post.id for post, _ in examples])
    return examples
