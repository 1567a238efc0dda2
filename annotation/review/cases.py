"""Everything that a reviewer sees about a post."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count

from annotation.models import NO_OPINION, Comment, Decision, Label, Member, Post, Study, Verdict
from annotation.posts.explanation import Explanation, explanations_for


@dataclass(frozen=True)
class Case:
    post: Post
    labels: list[Label]
    decision: Decision | None
    explanation: Explanation | None = None
    comments: int = 0

    @property
    def overturning(self) -> list[str]:
        """The verdicts that would overrule somebody, and so need a reason."""
        standing = {label.value for label in self.labels} | {self.post.imported_label}
        if self.decision:
            standing.add(self.decision.value)
        return [verdict for verdict in Verdict.values if standing & set(Verdict.values) - {verdict}]

    @property
    def counterparts(self) -> list[Post]:
        """Similar posts that were settled the other way or, in a dispute, either way."""
        similar = self.explanation.similar if self.explanation else []
        return [other for other in similar if other.label != self.post.label]


def standing_labels(study: Study, posts: Sequence[Post]) -> dict[int, list[Label]]:
    rows = Label.objects.current(study).filter(post__in=posts, gold=False)
    labels = defaultdict(list)
    for label in rows.exclude(value__in=NO_OPINION).select_related("rater").order_by("id"):
        labels[label.post_id].append(label)
    return labels


def bare_case(study: Study, post: Post) -> Case:
    """Only what people have said, which is quick enough to read while holding the write lock."""
    return Case(post, standing_labels(study, [post])[post.id], post.decisions.order_by("id").last())


def cases_for(member: Member, posts: Sequence[Post]) -> list[Case]:
    """`posts` come from `posts_open_to(member)`."""
    labels = standing_labels(member.study, posts)
    decided = Decision.objects.filter(post__in=posts).select_related("reviewer").order_by("id")
    decisions = {decision.post_id: decision for decision in decided}
    comments = dict(Comment.objects.filter(post__in=posts).values_list("post").annotate(Count("id")))
    explanations = explanations_for(member, posts)
    return [
        Case(
            post, labels[post.id], decisions.get(post.id), explanations.get(post.id), comments.get(post.id, 0)
        )
        for post in posts
    ]
