"""Which labels count toward agreement."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Min

from annotation.models import NO_OPINION, Assignment, Label, Study

# One post's ratings, by the rater's id.
Ratings = dict[int, str]


@dataclass
class Round:
    started_at: datetime
    post_ids: list[int] = field(default_factory=list)


def first_blind_ratings(study: Study) -> dict[int, Ratings]:
    """By the post's id. "Unsure" is a rating: leaving it out would drop the hard posts, and flatter."""
    blind = Label.objects.of(study).filter(model_visible=False, gold=False)
    answers = blind.exclude(value__in=NO_OPINION).order_by("id")
    posts: dict[int, Ratings] = defaultdict(dict)
    for post, rater, value in answers.values_list("post", "rater", "value"):
        posts[post].setdefault(rater, value)
    return dict(posts)


def calibration_rounds(study: Study) -> list[Round]:
    """Oldest first. A round gives the same posts to several experts, so its posts share a first batch."""
    assignments = Assignment.objects.filter(batch__study=study, batch__calibration=True)
    firsts = assignments.values_list("post").annotate(Min("batch__number"), Min("batch__created_at"))
    rounds: dict[int, Round] = {}
    for post, number, started_at in firsts:
        rounds.setdefault(number, Round(started_at)).post_ids.append(post)
    return [rounds[number] for number in sorted(rounds)]
