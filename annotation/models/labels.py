"""What people said about a post. These rows are only ever added: a change of mind is a new row."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.people import Member
from annotation.models.posts import Post, Verdict
from annotation.models.studies import Study


class Choice(models.TextChoices):
    XENOPHOBIC = "xenophobic", _("Xenophobic")
    NON_XENOPHOBIC = "non-xenophobic", _("Non-xenophobic")
    UNSURE = "unsure", _("Unsure")
    SKIP = "skip", _("Skipped")
    UNDO = "undo", _("Taken back")


NO_OPINION = (Choice.SKIP.value, Choice.UNDO.value)


class Judgement(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(null=True)
    # Empty when the judgement came from a file.
    guidelines_version = models.PositiveIntegerField(null=True)
    # Whether the person had been shown an opinion on the post: the model's, or for an expert anyone's.
    model_visible = models.BooleanField(default=False)
    # To the codebook's questions, by id; see `annotation.codebook.book`.
    answers = models.JSONField(default=dict, db_default={})

    class Meta:
        abstract = True


class LabelManager(models.Manager["Label"]):
    def of(self, study: Study) -> models.QuerySet[Label]:
        """The study's labels, without those of an import that is still running."""
        return self.filter(study=study, post__lte=study.last_post_id)

    def current(self, study: Study) -> models.QuerySet[Label]:
        """Each rater's latest row for each post."""
        later = self.filter(post=models.OuterRef("post"), rater=models.OuterRef("rater"))
        return self.of(study).filter(~models.Exists(later.filter(id__gt=models.OuterRef("id"))))


class Label(Judgement):
    post = models.ForeignKey(Post, models.RESTRICT, related_name="labels", db_index=False)
    rater = models.ForeignKey(Member, models.RESTRICT, related_name="labels", db_index=False)
    value = models.CharField(max_length=14, choices=Choice)
    note = models.TextField(blank=True)
    # The words that decided it, as [start, end] positions in the post's text.
    marks = models.JSONField(default=list)
    # Made by the browser, so that a label sent twice is saved once.
    key = models.UUIDField(null=True, unique=True)
    # An answer to a gold post measures the expert, and says nothing about the post.
    gold = models.BooleanField(default=False)

    objects = LabelManager()

    class Meta:
        indexes = [
            models.Index(fields=["post", "rater"], name="label_by_post"),
            models.Index(fields=["rater", "created_at"], name="label_by_rater"),
        ]


class Decision(Judgement):
    post = models.ForeignKey(Post, models.RESTRICT, related_name="decisions")
    reviewer = models.ForeignKey(Member, models.RESTRICT, related_name="decisions")
    value = models.CharField(max_length=14, choices=Verdict)
    reason = models.TextField(blank=True)
    # As for a label.
    key = models.UUIDField(null=True, unique=True)


class Comment(models.Model):
    post = models.ForeignKey(Post, models.RESTRICT, related_name="comments")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class Sighting(models.Model):
    """An expert was shown an opinion on this post; see `annotation.posts.blindness`."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "member"], name="post_is_seen_once")]
