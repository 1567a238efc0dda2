"""A model's opinions, as plain rows. `modeling` writes them, so labelling and review need no model."""

from django.db import models

from annotation.models.posts import Post, Status, Verdict
from annotation.models.studies import Study


class SuggestionPattern(models.Model):
    """A pattern in words. It is stored once for a version, and suggestions name it by number."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    # The same in every version that has this pattern.
    key = models.CharField(max_length=64, db_default="")
    # In English, and as codes and values that can be worded in any language. Release 0.1.0 kept no codes.
    sentence = models.TextField()
    clauses = models.JSONField(db_default=[])
    # Shared by patterns that differ only in degree, such as “sounds angry” and “sounds very angry”.
    family = models.CharField(max_length=12, blank=True)
    support_xenophobic = models.FloatField()
    support_other = models.FloatField()
    # Positive toward xenophobic.
    contribution = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "version", "number"], name="pattern_numbers_differ")
        ]


class SuggestionManager(models.Manager["Suggestion"]):
    def of(self, study: Study) -> models.QuerySet[Suggestion]:
        """The active model's suggestions."""
        return self.filter(study=study, version=study.model_version)

    def lacking(self, study: Study, version: int | None = None) -> models.QuerySet[Post]:
        """The posts that have yet to be scored, by the active model unless a version is named."""
        version = version or study.model_version
        posts = Post.objects.of(study).filter(
            ~models.Exists(self.filter(post=models.OuterRef("id"), version=version)), erased=False
        )
        # Naming every status lets SQLite use the whole index, and not read all the study's posts.
        start = study.scored_through if version == study.model_version else 0
        return posts.filter(status__in=Status.values, id__gt=start) if version else posts.none()


class Suggestion(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="suggestions", db_index=False)
    version = models.PositiveIntegerField()
    # Empty when the model has no opinion; `reason` is then a code for why, and the scores are empty too.
    label = models.CharField(max_length=14, choices=Verdict, blank=True)
    reason = models.TextField(blank=True)
    score = models.FloatField(null=True)
    base = models.FloatField(default=0)
    # The numbers of the patterns that voted, between spaces (" 3 17 "), so that a search can match one.
    patterns = models.TextField(blank=True)
    # Likewise, the numbers of the version's themes that the post shows.
    themes = models.TextField(db_default="")
    # The matched words, as [start, end, pattern number].
    spans = models.JSONField(default=list)
    # Ids of the nearest settled posts of both classes, nearest first.
    similar = models.JSONField(default=list)
    # How far the post is from an even chance, by the teacher if there is one. The nearest teach the most.
    margin = models.FloatField(null=True)
    # The score from a model that did not learn from this post.
    held_out_score = models.FloatField(null=True)
    # That model's label. Empty unless the version learned from this post, or from one with the same words.
    held_out_label = models.CharField(max_length=14, choices=Verdict, db_default="")
    # The distance to the nearest labelled post.
    novelty = models.FloatField(null=True)

    objects = SuggestionManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "version"], name="one_opinion_for_a_version")]
        indexes = [
            models.Index(fields=["held_out_score"], name="suggestion_by_doubt"),
            models.Index(fields=["score"], name="suggestion_by_score"),
        ]

    @property
    def pattern_numbers(self) -> list[int]:
        return [int(number) for number in self.patterns.split()]
