from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.indexes import SubstringIndex
from annotation.models.studies import Study

XENOPHOBIC = "xenophobic"
NON_XENOPHOBIC = "non-xenophobic"
# Posts whose label does not rest on experts alone.
REVIEWED_OR_IMPORTED = models.Q(reviewed=True) | ~models.Q(imported_label="")


class Verdict(models.TextChoices):
    XENOPHOBIC = "xenophobic", _("Xenophobic")
    NON_XENOPHOBIC = "non-xenophobic", _("Non-xenophobic")


class Status(models.TextChoices):
    UNLABELLED = "unlabelled", _("Unlabelled")
    PROVISIONAL = "provisional", _("Provisional")
    DISPUTED = "disputed", _("Disputed")
    FINAL = "final", _("Final")
    # A near-copy of another post, whose label it takes.
    DUPLICATE = "duplicate", _("Duplicate")


class PostManager(models.Manager["Post"]):
    def of(self, study: Study) -> models.QuerySet[Post]:
        """The study's posts, without those of an import that is still running. Always start here."""
        return self.filter(study=study, id__lte=study.last_post_id)

    def for_training(self, study: Study) -> models.QuerySet[Post]:
        # Provisional posts count, or a review backlog would thin out the xenophobic class.
        return self.of(study).filter(status__in=[Status.FINAL, Status.PROVISIONAL], erased=False)


class Post(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    # Equal for repeats, for near-copies, and for posts in one split; see `annotation.posts.identity`.
    key = models.CharField(max_length=100)
    fingerprint = models.BigIntegerField()
    split_key = models.BigIntegerField(db_default=0)
    source_id = models.TextField(null=True)  # noqa: DJ001 (exports tell "no id" from an empty one)
    text = models.TextField()
    # What searches read, unless `text` will do; see `annotation.posts.text_search`.
    folded_text = models.TextField(null=True)  # noqa: DJ001
    # The post that this one answers or quotes.
    context = models.TextField(db_default="")
    # The other columns that came with it, as text by name.
    fields = models.JSONField(db_default={})
    platform = models.CharField(max_length=30, db_default="")
    language = models.CharField(max_length=20, db_default="")
    posted_at = models.DateTimeField(null=True)
    erased = models.BooleanField(db_default=False)
    imported_label = models.CharField(max_length=14, choices=Verdict, db_default="")
    same_as = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="+", db_index=False)

    # Derived by `annotation.posts.state`, and stored so that queues and counts are quick.
    status = models.CharField(max_length=11, choices=Status, db_default=Status.UNLABELLED)
    label = models.CharField(max_length=14, choices=Verdict, db_default="")
    reviewed = models.BooleanField(db_default=False)
    # The settled answers to the codebook, by id, and whether a question waits for a reviewer.
    answers = models.JSONField(db_default={})
    answers_disputed = models.BooleanField(db_default=False)
    # Rises with every label and decision, so that a decision on an outdated view can be refused.
    revision = models.PositiveIntegerField(db_default=0)

    objects = PostManager()

    class Meta:
        # No index of a large table starts with the study. SQLite would expect ten rows for a study,
        # and read all of them through that index to find one post.
        constraints = [models.UniqueConstraint(fields=["key", "study"], name="post_is_imported_once")]
        indexes = [
            models.Index(fields=["status", "study", "id"], name="post_by_status"),
            SubstringIndex(fields=["folded_text", "text"], name="post_by_text"),
            models.Index(
                fields=["posted_at"], name="post_by_date", condition=models.Q(posted_at__isnull=False)
            ),
            models.Index(fields=["id"], name="post_erased", condition=models.Q(erased=True)),
            models.Index(fields=["same_as"], name="post_copies", condition=models.Q(same_as__isnull=False)),
            models.Index(
                fields=["id"], name="post_answers_disputed", condition=models.Q(answers_disputed=True)
            ),
        ]
