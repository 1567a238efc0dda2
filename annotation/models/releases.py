from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from annotation.models.files import StoredFile
from annotation.models.studies import Study


class Release(models.Model):
    """A frozen copy of a study's labels. The row is written only once its bundles are whole."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="releases")
    job = models.OneToOneField("annotation.Job", models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=60)
    created_at = models.DateTimeField(default=timezone.now)
    labelled_only = models.BooleanField()
    last_post_id = models.BigIntegerField()
    post_count = models.PositiveIntegerField()
    labelled_count = models.PositiveIntegerField()
    xenophobic_count = models.PositiveIntegerField()
    alpha = models.FloatField(null=True)
    # Post ids by "status/label", without the unlabelled, so that comparing needs no bundle.
    outcomes = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint("study", Lower("name"), name="release_names_differ")]

    def __str__(self) -> str:
        return self.name


class Bundle(models.Model):
    """A release's zip file. One with text always has a twin without, which outlives an erasure."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="bundles")
    with_text = models.BooleanField()
    # Empty once it has been withdrawn, because it held a text that was erased.
    file = models.OneToOneField(StoredFile, models.SET_NULL, null=True, related_name="+")
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["with_text"]
        constraints = [models.UniqueConstraint(fields=["release", "with_text"], name="one_bundle_of_a_kind")]
