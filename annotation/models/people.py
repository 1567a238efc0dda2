from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotation.models.studies import Study

MAX_GROUP_LENGTH = 100
NO_GROUP = "other"


class Role(models.TextChoices):
    EXPERT = "expert"
    REVIEWER = "reviewer"
    ADMIN = "admin"


class Member(models.Model):
    """A person in a study. A rater who came with an imported file has no user and no roles."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=150)
    # Older exports still use these.
    former_names = models.JSONField(default=list)
    roles = models.JSONField(default=list)
    # Such as a discipline. Files and the API call it `discipline`.
    group = models.CharField(max_length=MAX_GROUP_LENGTH, default=NO_GROUP)
    # The latest version that they were shown. 0 until they begin.
    guidelines_seen = models.PositiveIntegerField(default=0)
    removed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_membership_for_a_user"),
            # Exports tell raters apart by name.
            models.UniqueConstraint(fields=["study", "name"], name="member_names_differ"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_expert(self) -> bool:
        return Role.EXPERT in self.roles

    @property
    def is_reviewer(self) -> bool:
        return Role.REVIEWER in self.roles

    @property
    def is_admin(self) -> bool:
        return Role.ADMIN in self.roles


class Invitation(models.Model):
    """A link that works once. Without a study, it makes a site admin."""

    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="invitations")
    secret_hash = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=150, blank=True)
    roles = models.JSONField(default=list)
    group = models.CharField(max_length=MAX_GROUP_LENGTH, default=NO_GROUP)
    created_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
