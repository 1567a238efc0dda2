from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class StudyManager(models.Manager["Study"]):
    def named(self, name: str) -> models.QuerySet[Study]:
        return self.filter(name__iexact=name.strip())


class Study(models.Model):
    # A study that has a job of this kind is closed to everyone.
    DELETION_JOB = "delete-study"

    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    allow_self_review = models.BooleanField(
        "reviewers may decide on posts that they labelled themselves", default=False
    )
    hide_raters_in_review = models.BooleanField("hide from reviewers who gave each label", default=False)
    hide_model_in_review = models.BooleanField(
        "hide the model's opinion from reviewers until they decide", default=False
    )
    daily_cap = models.PositiveIntegerField(
        "most posts for one expert in a day",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="Leave empty for no limit.",
    )
    break_minutes = models.PositiveIntegerField(
        "minutes between break reminders",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(600)],
    )
    guidelines_version = models.PositiveIntegerField(default=1)

    # An import writes its posts in many short transactions, then shows them all at once by raising this id.
    last_post_id = models.BigIntegerField(default=0)
    post_count = models.PositiveIntegerField(default=0)
    # The names in its posts' `fields`, in the order in which they came.
    field_names = models.JSONField(default=list)
    # Likewise, a model's suggestions show only once they are all written. 0 means that there is no model.
    model_version = models.PositiveIntegerField(default=0)
    # Every post up to this id has that model's suggestion. Later ones may still be waiting for theirs.
    scored_through = models.BigIntegerField(default=0)

    objects = StudyManager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="study_names_differ")]


class Guidelines(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    # See `annotation.codebook.stored`.
    codebook = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_text_for_a_version")]


class Event(models.Model):
    """One line of a study's log of admin actions. No actor means the command line or a schedule."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="events")
    actor = models.ForeignKey("annotation.Member", models.RESTRICT, null=True, related_name="+")
    action = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
