"""Which labels count toward agreement."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from annotation.codebook.book import Question
from annotation.codebook.definition import SEPARATOR
from annotation.models import Assignment, Study
from annotation.posts.state import labels_by_post, meant

# One post's ratings, by the rater's id.
Ratings = dict[int, str]


@dataclass
class CalibrationRound:
    number: int
    started_at: datetime
    post_ids: set[int]


def independent_ratings(study: Study, question: Question | None = None) -> dict[int, Ratings]:
    """Each rater's first that was no slip, by the post's id. A label counts only if it was blind.

    "Unsure" is a rating: leaving it out would drop the hard posts, and flatter.
    """
    posts: dict[int, Ratings] = defaultdict(dict)
    for post, votes in labels_by_post(
        "study_id = %s AND post_id <= %s", study.id, study.last_post_id
    ).items():
        for vote in meant(votes):
            if question is None and vote.blind:
                posts[post].setdefault(vote.rater_id, vote.value)
            elif question and question.key in vote.answers:
                chosen = question.chosen(vote.answers[question.key])
                posts[post].setdefault(vote.rater_id, SEPARATOR.join(option.name for option in chosen))
    return dict(posts)


def calibration_rounds(study: Study) -> list[CalibrationRound]:
    """Oldest first."""
    dealt = Assignment.objects.filter(batch__study=study, batch__calibration=True, batch__round__isnull=False)
    rounds: dict[int, CalibrationRound] = {}
    for post, number, started_at in dealt.values_list(
        "post", "batch__round__number", "batch__round__created_at"
    ):
        rounds.setdefault(number, CalibrationRound(number, started_at, set())).post_ids.add(post)
    return [rounds[number] for number in sorted(rounds)]
