"""A job's state in words."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Q
from django.utils import timezone

from annotation.models import Job, Worker


@dataclass(frozen=True)
class Progress:
    message: str
    share: float | None = None


def describe(job: Job) -> Progress:
    if job.state == Job.State.WAITING:
        parts = job.parts.aggregate(all=Count("id"), ended=Count("id", filter=Q(finished_at__isnull=False)))
        share = parts["ended"] / max(parts["all"], 1)
        return Progress(f"{job.message} ({share:.0%})", share)
    return Progress(job.message, job.progress)


def lacks_worker(job: Job) -> bool:
    recently = timezone.now() - settings.JOB_SILENCE
    # A command does its own jobs, and is no worker.
    being_run = Job.objects.filter(
        Q(id=job.id) | Q(parent=job), state=Job.State.RUNNING, heartbeat_at__gte=recently
    )
    return not (job.finished or Worker.objects.filter(seen_at__gte=recently).exists() or being_run.exists())
