"""Everything that a reviewer sees about a post."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Q

from annotation.codebook.book import Codebook, Kind, NamedAnswers, Question, Settled
from annotation.codebook.stored import codebook_of
from annotation.models import NO_OPINION, Choice, Comment, Decision, Label, Member, Post, Study, Verdict
from annotation.posts.blindness import note_seen
from annotation.posts.explanation import Explanation, explanations_for
from annotation.posts.history import hide_names
from annotation.posts.state import Vote, derive_answers, labels_by_post
from annotation.sql import one_of


@dataclass(frozen=True)
class Comparison:
    """One question's answers side by side, in the order of the case's labels."""

    question: Question
    answers: list[list[str] | None]
    decided: list[str] | None
    disputed: bool


@dataclass(frozen=True)
class Case:
    post: Post
    # Each rater's standing label, or their skip if it came with a note.
    labels: list[Label]
    decision: Decision | None
    explanation: Explanation | None = None
    comments: int = 0
    codebook: Codebook = field(default_factory=Codebook)
    votes: Sequence[Vote] = ()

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

    def settled_as(self, verdict: str) -> Settled:
        earlier = self.decision
        decision = (
            Vote(earlier.reviewer_id, earlier.value, earlier.created_at, earlier.answers) if earlier else None
        )
        return derive_answers(self.codebook, verdict, self.votes, decision)

    @property
    def agreed(self) -> dict[str, NamedAnswers]:
        """For each verdict, the answers that would then need no reviewer."""
        return {
            verdict: self.codebook.by_name(self.settled_as(verdict).answers) for verdict in Verdict.values
        }

    @property
    def comparisons(self) -> list[Comparison]:
        """For the questions that somebody answered."""
        disputed = [asked for verdict in Verdict.values for asked in self.settled_as(verdict).disputed]

        def said(judgement: Label | Decision | None, question: Question) -> list[str] | None:
            if judgement is None or (answer := judgement.answers.get(question.key)) is None:
                return None
            return [answer] if question.kind == Kind.TEXT else [one.name for one in question.chosen(answer)]

        rows = [
            Comparison(
                asked,
                [said(label, asked) for label in self.labels],
                said(self.decision, asked),
                asked in disputed,
            )
            for asked in self.codebook.questions
        ]
        return [row for row in rows if any(answer is not None for answer in [*row.answers, row.decided])]


def standing_labels(study: Study, posts: Sequence[Post]) -> dict[int, list[Label]]:
    rows = Label.objects.current(study).filter(post__in=posts, gold=False)
    telling = ~Q(value__in=NO_OPINION) | (Q(value=Choice.SKIP) & ~Q(note=""))
    labels = defaultdict(list)
    for label in rows.filter(telling).select_related("rater").order_by("id"):
        labels[label.post_id].append(label)
    return labels


def votes_on(codebook: Codebook, posts: Sequence[Post]) -> dict[int, list[Vote]]:
    if not (codebook and posts):
        return defaultdict(list)
    return labels_by_post(f"post_id {one_of(posts)}", *(post.id for post in posts))


def bare_case(study: Study, post: Post) -> Case:
    """Only what people have said, which is quick enough to read while holding the write lock."""
    labels, codebook = standing_labels(study, [post])[post.id], codebook_of(study)
    decision = post.decisions.order_by("id").last()
    return Case(post, labels, decision, codebook=codebook, votes=votes_on(codebook, [post])[post.id])


def cases_for(member: Member, posts: Sequence[Post]) -> list[Case]:
    """`posts` come from `posts_open_to(member)`."""
    labels, codebook = standing_labels(member.study, posts), codebook_of(member.study)
    votes = votes_on(codebook, posts)
    decided = Decision.objects.filter(post__in=posts).select_related("reviewer").order_by("id")
    decisions = {decision.post_id: decision for decision in decided}
    comments = dict(Comment.objects.filter(post__in=posts).values_list("post").annotate(Count("id")))
    explanations = explanations_for(member, posts)
    note_seen(member, [post.id for post in posts if labels[post.id] or post.label])
    for post_labels in labels.values():
        hide_names(member, post_labels)
    return [
        Case(
            post,
            labels[post.id],
            decisions.get(post.id),
            explanations.get(post.id),
            comments.get(post.id, 0),
            codebook,
            votes[post.id],
        )
        for post in posts
    ]
