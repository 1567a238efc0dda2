from django.db import models
from django.utils import timezone

from annotation.models.people import Member
from annotation.models.studies import Study


class Job(models.Model):
    """The record of one piece of long work. Its handler must be safe to run again."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        # For its parts, after which it is queued again.
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.QUEUED, State.RUNNING, State.WAITING)

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    created_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    kind = models.CharField(max_length=30)
    title = models.CharField(max_length=300, blank=True)
    # A study's jobs in the same lane run one at a time, in order.
    lane = models.CharField(max_length=30, blank=True)
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=7, choices=State, default=State.QUEUED)
    message = models.TextField(blank=True)
    progress = models.FloatField(null=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    # Rises at each claim. A worker whose number is no longer current has lost the job.
    attempts = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    run_after = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "lane"],
                condition=models.Q(state__in=["running", "waiting"]) & ~models.Q(lane=""),
                name="one_job_at_a_time_in_a_lane",
            )
        ]
        indexes = [models.Index(fields=["state"], name="job_by_state")]

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED


class Worker(models.Model):
    """A worker's last sign of life, so that pages can say when there is none."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
