"""Searching a version's patterns."""

import csv
import io

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Abs, Greatest

from annotation.access import posts_open_to
from annotation.exporting.formulas import defuse
from annotation.models import XENOPHOBIC, Member, Post, Status, Suggestion, Verdict
from annotation.posts.explanation import Segment, split_at
from modeling.site.models import Version, VersionPattern

EXAMPLES_OF_EACH_KIND = 4

SORTS = {
    "strength": "Most points first",
    "reach": "Most common first",
    "contrast": "Biggest difference between the labels first",
}
ORDERINGS = {
    "strength": Abs("contribution"),
    "reach": Greatest("support_xenophobic", "support_other"),
    "contrast": Abs(F("support_xenophobic") - F("support_other")),
}


def find_patterns(version: Version, q: str = "", label: str = "", sort: str = "") -> QuerySet[VersionPattern]:
    patterns = version.patterns.order_by(ORDERINGS[sort or "strength"].desc(), "number")
    for word in q.split():
        patterns = patterns.filter(sentence__icontains=word)
    return patterns.filter(label=label) if label else patterns


def patterns_only_in(version: Version, other: Version) -> QuerySet[VersionPattern]:
    return find_patterns(version).exclude(key__in=other.patterns.values("key"))


def example_posts(member: Member, pattern: VersionPattern) -> list[tuple[Post, list[Segment]]]:
    """A few labelled posts of each class that match one of the active version's patterns, its own first."""
    suggestions = Suggestion.objects.of(member.study)
    matches = suggestions.filter(post=OuterRef("id"), patterns__contains=f" {pattern.number} ")
    labelled = posts_open_to(member).filter(status__in=[Status.FINAL, Status.PROVISIONAL], erased=False)
    posts = []
    for label in sorted(Verdict.values, key=lambda label: label != pattern.label):
        posts += labelled.filter(Exists(matches), label=label)[:EXAMPLES_OF_EACH_KIND]

    spans = dict(suggestions.filter(post__in=posts).values_list("post", "spans"))
    tone = "for" if pattern.label == XENOPHOBIC else "against"
    examples = []
    for post in posts:
        words = [
            (start, end, tone) for start, end, number in spans.get(post.id, []) if number == pattern.number
        ]
        examples.append((post, split_at(post.text, words)))
    return examples


def patterns_csv(patterns: QuerySet[VersionPattern]) -> str:
    figures = ("support_xenophobic", "support_other", "contribution")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["number", "pattern", "items", "class", *figures])
    for number, sentence, items, *rest in patterns.values_list(
        "number", "sentence", "items", "label", *figures
    ):
        writer.writerow([number, defuse(sentence), defuse(" AND ".join(items)), *rest])
    return text.getvalue()
