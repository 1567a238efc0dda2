from django.db import models
from django.utils import timezone

from annotation.models.sealed import SealedTextField
from annotation.models.studies import Study


class Collection(models.Model):
    """What to look for on X or Mastodon."""

    class Source(models.TextChoices):
        X = "x", "X"
        MASTODON = "mastodon"

    study = models.ForeignKey(Study, models.CASCADE, related_name="collections")
    name = models.CharField(max_length=100)
    source = models.CharField(max_length=8, choices=Source)
    server = models.CharField(max_length=200, blank=True)
    # A secret. Only the clients in `annotation.collecting` may read it, and backups leave it out.
    token = SealedTextField(blank=True)
    topical_keywords = models.JSONField(default=list)
    neutral_keywords = models.JSONField(default=list)
    neutral_percent = models.PositiveIntegerField(default=20)
    language = models.CharField(max_length=3, blank=True)
    country = models.CharField(max_length=2, blank=True)
    # The most posts that one run may fetch.
    cap = models.PositiveIntegerField(default=2000)
    weekly = models.BooleanField(default=False)
    # Set by the first run, so that a schedule spends nothing until an admin has seen the cost and started it.
    next_run_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="collection_names_differ")]


class CollectionRun(models.Model):
    """One use of a collection's cap. If its job stops, the next job goes on with it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="runs")
    job = models.ForeignKey("annotation.Job", models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    closed = models.BooleanField(default=False)
    # Requests in a row that got no proper answer.
    failures = models.PositiveIntegerField(default=0)
    # Posts that were asked for and may have been charged, though no answer was saved.
    unanswered = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-id"]


class Search(models.Model):
    """One query or hashtag of a run, and how far it has been read."""

    run = models.ForeignKey(CollectionRun, models.CASCADE, related_name="searches")
    query = models.TextField()
    neutral = models.BooleanField()
    # The newest post that earlier runs fetched, so that none is paid for again.
    since_id = models.TextField(blank=True)
    since_at = models.DateTimeField(null=True)
    newest_id = models.TextField(blank=True)
    newest_at = models.DateTimeField(null=True)
    cursor = models.TextField(blank=True)
    fetched = models.PositiveIntegerField(default=0)
    exhausted = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]


class CollectedPost(models.Model):
    """A fetched post, kept from the moment its page arrives until it is in the study."""

    run = models.ForeignKey(CollectionRun, models.CASCADE, related_name="waiting_posts")
    source_id = models.TextField()
    text = models.TextField()
    erased = models.BooleanField(default=False)
    language = models.CharField(max_length=20)
    posted_at = models.DateTimeField(null=True)
