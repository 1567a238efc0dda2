"""Which posts were drawn, from which, by what rule and with what probability."""

from django.db import models
from django.utils import timezone

from annotation.models.posts import Post
from annotation.models.studies import Study


class Round(models.Model):
    """One choice of posts to label. Its batches say who labels them."""

    class Strategy(models.TextChoices):
        RANDOM = "random", "At random"
        UNCERTAIN = "uncertain", "Those the model is least sure about"
        LIKELY = "likely", "Those the model thinks are xenophobic"
        NOVEL = "novel", "Those unlike anything labelled so far"
        MEASURING = "measuring", "A measuring round"

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    strategy = models.CharField(max_length=10, choices=Strategy, default=Strategy.RANDOM)
    # As `PostFilter.as_options` gives it.
    post_filter = models.JSONField(default=dict)
    # What a measuring round was spread over: "week", "month", or the name of a field.
    spread = models.TextField(blank=True)
    # The model whose scores chose or guided it. 0 for none.
    model_version = models.PositiveIntegerField(default=0)
    # How many posts it could have drawn. Empty when that is not known.
    pool_size = models.PositiveIntegerField(null=True)
    # Written to a file, for labelling elsewhere, so it has no batches.
    in_file = models.BooleanField(default=False)
    # Until then, the posts of such a file are kept out of other rounds.
    taken_back = models.BooleanField(default=False)
    # For a calibration round: whether its experts may read each other's answers.
    meeting_open = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="round_numbers_differ")]


class Draw(models.Model):
    """One post of a round. A post that is taken back can be drawn again by a later one."""

    class Rule(models.TextChoices):
        RANDOM = "random", "At random"
        GUIDED = "guided", "At random, with chances guided by the model"
        # Of a round from before rounds were recorded.
        UNRECORDED = "unrecorded", "At random, with a probability that was not recorded"
        UNCERTAIN = "uncertain", "Picked by the model as least sure"
        LIKELY = "likely", "Picked by the model as likely xenophobic"
        NOVEL = "novel", "Picked by the model as unlike the labelled posts"

    round = models.ForeignKey(Round, models.CASCADE, related_name="draws", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="draws")
    rule = models.CharField(max_length=10, choices=Rule)
    # The chance that this round had of drawing it. Only the rules "random" and "guided" have one.
    probability = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "post"], name="round_draws_a_post_once"),
            models.CheckConstraint(
                condition=models.Q(probability=None) | models.Q(probability__gt=0, probability__lte=1),
                name="probability_is_a_chance",
            ),
        ]


class StoredFrame(models.Model):
    """Every post as a round found it; see `annotation.batches.frame`.

    A round without one says nothing about the posts that it did not draw.
    """

    round = models.OneToOneField(Round, models.CASCADE, related_name="frame")
    first_post_id = models.BigIntegerField()
    # Two bytes for each id from that one on, compressed.
    codes = models.BinaryField()
    # The share of its pool that was drawn, in each of the groups that the round was spread over.
    rates = models.JSONField()


class StoredColumn(models.Model):
    """One column of all of a study's posts; see `annotation.batches.columns`. It can be made again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    # Of the column's name.
    key = models.CharField(max_length=32)
    # It is out of date once the study's stamp is another.
    stamp = models.CharField(max_length=200)
    names = models.JSONField(default=list)
    values = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="column_is_stored_once")]
