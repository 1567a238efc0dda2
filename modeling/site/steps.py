"""For jobs of several steps, whose handler starts again from the top after each round of parts."""

from typing import Any

from django.db.models import QuerySet

from annotation.errors import Refused
from annotation.jobs import runner
from annotation.models import Job, Post, Status


def remember(job: Job, **notes: Any) -> None:
    """Keep notes in `job.params` for the handler's next run."""
    job.params |= notes
    runner.update_or_release(job, params=job.params)


def collect_parts(job: Job) -> None:
    """End the last round of parts, and fail as the first of them did."""
    if failed := job.parts.filter(state=Job.State.FAILED).order_by("id").first():
        raise Refused(failed.error)
    # Or the next round's progress would not start from zero.
    job.parts.all().delete()


def id_ranges(posts: QuerySet[Post], size: int) -> list[dict[str, int]]:
    """Divide the posts into runs of `size`, each given by its first and last id."""
    ranges = []
    for position, post_id in enumerate(posts.order_by("id").values_list("id", flat=True).iterator()):
        if position % size == 0:
            ranges.append({"first": post_id})
        ranges[-1]["last"] = post_id
    return ranges


def in_range_of(part: Job, posts: QuerySet[Post]) -> list[int]:
    # Naming every status lets SQLite use the whole index, and not read all the study's posts for each part.
    in_range = posts.filter(status__in=Status.values, id__range=(part.params["first"], part.params["last"]))
    return list(in_range.order_by("id").values_list("id", flat=True))
