from django.db import models
from django.utils import timezone

from annotation.models.files import StoredFile
from annotation.models.jobs import Job
from annotation.models.people import Member
from annotation.models.studies import Study


class Upload(models.Model):
    """A file that waits to be imported. It has a job once the admin has accepted its preview."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")


class Import(models.Model):
    """What one file or collection added to a study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=300)
    created_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    summary = models.JSONField()
    # A study's imports run one at a time, so what each one wrote lies between two ids.
    after_post_id = models.BigIntegerField()
    last_post_id = models.BigIntegerField()
    after_label_id = models.BigIntegerField()
    last_label_id = models.BigIntegerField()
    after_decision_id = models.BigIntegerField()
    last_decision_id = models.BigIntegerField()
    # How many of its posts came without their text, from an export.
    erased_count = models.PositiveIntegerField(default=0)
    # Ids of posts that were already in the study and got their `imported_label` here.
    labelled_posts = models.JSONField(default=list)

    class Meta:
        ordering = ["-id"]
