"""A model's opinions, as plain rows. `modeling` writes them, so labelling and review need no model."""

from django.db import models

from annotation.models.posts import Post, Verdict
from annotation.models.studies import Study


class SuggestionPattern(models.Model):
    """A pattern in words. It is stored once for a version, and suggestions name it by number."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    sentence = models.TextField()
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
    def of(self, study: Study) -> models.QuerySet["Suggestion"]:
        """The active model's suggestions."""
        return self.filter(study=study, version=study.model_version)


class Suggestion(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="suggestions", db_index=False)
    version = models.PositiveIntegerField()
    # Empty when the model has no opinion; `reason` then says why, and the scores are empty too.
    label = models.CharField(max_length=14, choices=Verdict, blank=True)
    reason = models.TextField(blank=True)
    score = models.FloatField(null=True)
    base = models.FloatField(default=0)
    # The numbers of the patterns that voted, between spaces (" 3 17 "), so that a search can match one.
    patterns = models.TextField(blank=True)
    # The matched words, as [start, end, pattern number].
    spans = models.JSONField(default=list)
    # Ids of the nearest settled posts of both classes, nearest first.
    similar = models.JSONField(default=list)
    # How far the score is from an even chance. Posts near the label's threshold, which is lower, teach less.
    margin = models.FloatField(null=True)
    # The score from a model that did not learn from this post.
    held_out_score = models.FloatField(null=True)
    # The distance to the nearest labelled post.
    novelty = models.FloatField(null=True)

    objects = SuggestionManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "version"], name="one_opinion_for_a_version")]
        indexes = [models.Index(fields=["held_out_score"], name="suggestion_by_doubt")]

    @property
    def pattern_numbers(self) -> list[int]:
        return [int(number) for number in self.patterns.split()]
