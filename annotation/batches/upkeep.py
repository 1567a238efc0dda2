"""What the web process knows of `annotation.batches.census` without loading NumPy, and when to renew it."""

from django.conf import settings
from django.db.models import QuerySet

from annotation.jobs import queue
from annotation.models import Job, Post, Study

# What posts can be grouped by, beside their fields.
PERIODS = ("week", "month")
OWN_COLUMNS = ("platform", "language")
# With fewer posts, reading them again takes no time that anyone would notice.
STORED_FROM = 20_000
JOB = "store-columns"


def erased_posts(study: Study) -> QuerySet[Post]:
    return Post.objects.of(study).filter(erased=True)


def stamp_of(study: Study, erased: int) -> str:
    """A post never changes but by being erased."""
    return f"{study.last_post_id} {study.post_count} {erased} {settings.TIME_ZONE}"


def store_columns_when_due() -> None:
    for study in Study.objects.filter(post_count__gte=STORED_FROM):
        stamp = f"{stamp_of(study, erased_posts(study).count())} {study.model_version} {study.scored_through}"
        last = study.jobs.filter(kind=JOB).order_by("id").last()
        if last is None or (last.state not in Job.UNFINISHED and last.params["stamp"] != stamp):
            queue.enqueue(study=study, kind=JOB, title="Counting the posts", by=None, stamp=stamp)
