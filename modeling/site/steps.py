"""For jobs of several steps, whose handler starts again from the top after each round of parts."""

from dataclasses import asdict, dataclass
from typing import Self

from annotation.errors import Refused
from annotation.jobs import runner
from annotation.models import Job


@dataclass(kw_only=True)
class JobState:
    """What a job was asked to do and how far it has come. It is kept in `Job.params` between runs."""

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(**job.params)

    def save(self, job: Job) -> None:
        job.params = asdict(self)
        runner.update_or_release(job, params=job.params)


def collect_parts(job: Job) -> None:
    """End the last round of parts, and fail as the first of them did."""
    if failed := job.parts.filter(state=Job.State.FAILED).order_by("id").first():
        raise Refused(failed.error)
    # Or the next round's progress would not start from zero.
    job.parts.all().delete()
