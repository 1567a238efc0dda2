"""Which labels count toward agreement."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Min

from annotation.codebook.book import Question
from annotation.codebook.definition import SEPARATOR
from annotation.models import NO_OPINION, Assignment, Label, Study

# One post's ratings, by the rater's id.
Ratings = dict[int, str]


@dataclass
class Round:
    started_at: datetime
    post_ids: list[int] = field(default_factory=list)


def independent_ratings(study: Study, question: Question | None = None) -> dict[int, Ratings]:
    """By the post's id. "Unsure" is a rating: leaving it out would drop the hard posts, and flatter."""
    blind = Label.objects.of(study).filter(model_visible=False, gold=False).exclude(value__in=NO_OPINION)
    posts: dict[int, Ratings] = defaultdict(dict)
    if question is None:
        for post, rater, value in blind.order_by("id").values_list("post", "rater", "value"):
            posts[post].setdefault(rater, value)
        return dict(posts)
    for post, rater, answers in (
        blind.exclude(answers={}).order_by("id").values_list("post", "rater", "answers")
    ):
        if question.key in answers:
            chosen = question.chosen(answers[question.key])
            posts[post].setdefault(rater, SEPARATOR.join(option.name for option in chosen))
    return dict(posts)


def calibration_rounds(study: Study) -> list[Round]:
    """Oldest first. A round gives the same posts to several experts, so its posts share a first batch."""
    assignments = Assignment.objects.filter(batch__study=study, batch__calibration=True)
    firsts = assignments.values_list("post").annotate(Min("batch__number"), Min("batch__created_at"))
    rounds: dict[int, Round] = {}
    for post, number, started_at in firsts:
        rounds.setdefault(number, Round(started_at)).post_ids.append(post)
    return [rounds[number] for number in sorted(rounds)]
