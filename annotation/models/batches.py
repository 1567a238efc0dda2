from django.db import models
from django.utils import timezone

from annotation.models.people import Member
from annotation.models.posts import Post, Verdict
from annotation.models.rounds import Round
from annotation.models.studies import Study


class Batch(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    # Empty for a batch that draws nothing, since its posts already have their labels.
    round = models.ForeignKey(Round, models.CASCADE, null=True, related_name="batches")
    number = models.PositiveIntegerField()
    expert = models.ForeignKey(Member, models.RESTRICT, related_name="batches")
    calibration = models.BooleanField(default=False)
    assisted = models.BooleanField(default=False)
    due = models.DateField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="batch_numbers_differ")]


class Assignment(models.Model):
    """One post in one expert's batch. Experts work through them in order of id."""

    class State(models.TextChoices):
        PENDING = "pending"
        LABELLED = "labelled"
        SKIPPED = "skipped"
        # Given to someone else. The row stays, so that a label still waiting in a browser is accepted.
        WITHDRAWN = "withdrawn"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="assignments", db_index=False)
    expert = models.ForeignKey(Member, models.RESTRICT, related_name="assignments", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="assignments", db_index=False)
    state = models.CharField(max_length=9, choices=State, default=State.PENDING)
    # The id of the codebook's question, if a labelled post was dealt for that one alone.
    question = models.PositiveIntegerField(db_default=0)
    # The known answer, if this post is here to check the expert.
    gold_label = models.CharField(max_length=14, choices=Verdict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["post", "expert", "question"], name="expert_is_asked_once")
        ]
        indexes = [
            models.Index(fields=["expert", "state", "id"], name="assignment_queue"),
            models.Index(fields=["batch", "state"], name="assignment_progress"),
        ]
