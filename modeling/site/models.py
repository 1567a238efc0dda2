from decimal import Decimal
from typing import NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Job, Post, Study, Verdict
from modeling.evaluation.cells import FOLD_KINDS
from modeling.evaluation.summary import fewest_trees
from modeling.features.readers import ENGLISH, PAPER
from modeling.recipes import DEFAULT_RECIPE, RECIPES, Settings

RECIPE_CHOICES = {name: name.capitalize() for name in RECIPES}
LARGE_FIELDS = ("learned_from", "model_json", "teacher_json")


def reader_of(recipe: str, reader: str) -> str:
    """The paper's recipe has a reader of its own, whatever was chosen."""
    return PAPER if recipe == "paper" else reader


class StoredFeatures(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="stored_features", db_index=False)
    version = models.CharField(max_length=32)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "version"], name="features_are_stored_once")]


class SetupManager(models.Manager["Setup"]):
    def of(self, study: Study) -> Setup:
        """The study's setup, which is saved only once something in it changes."""
        return self.filter(study=study).first() or Setup(study=study)

    def write(self, study: Study, **fields: object) -> None:
        self.update_or_create(study=study, defaults=fields)


class Setup(models.Model):
    """How a study's next model is trained, and what the background work still has to do."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="model_setup")
    recipe = models.CharField(max_length=10, choices=RECIPE_CHOICES, default=DEFAULT_RECIPE)
    # Empty for the one that suits the posts' languages.
    reader = models.CharField("languages", max_length=12, blank=True)
    retrain_after = models.PositiveIntegerField(
        "retrain by itself after this many newly labelled posts",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000_000)],
        help_text="Leave empty to retrain only when you press the button.",
    )
    counterexamples = models.BooleanField("also learn from the built-in example sentences", default=True)
    # A theme's name, and its example sentences.
    themes = models.JSONField(default=dict)
    # Options of the codebook that are learned as themes, as [question's id, option's id].
    option_themes = models.JSONField("themes from the codebook", default=list)
    added_phrases = models.JSONField(default=list)
    banned_phrases = models.JSONField(default=list)
    # A pattern's key, and its sentence.
    banned_patterns = models.JSONField(default=dict)

    # It moves when training is asked for, not when it succeeds, so that a failure is not retried for ever.
    labels_at_last_request = models.PositiveIntegerField(default=0)
    # When the suggestions of the version that was last replaced may be deleted.
    tidy_after = models.DateTimeField(null=True)

    objects = SetupManager()

    def settings(self, recipe: str, reader: str) -> Settings:
        return Settings(
            recipe=recipe,
            reader=reader,
            themes=self.themes,
            added_phrases=sorted(self.added_phrases),
            banned_phrases=sorted(self.banned_phrases),
            banned_patterns=sorted(self.banned_patterns),
            counterexamples=self.counterexamples,
        )


class HeldOut(NamedTuple):
    """A post's label, and the opinion of a model that had not learned from it. 1 is xenophobic."""

    y: int
    predicted: int
    score: float

    @property
    def right(self) -> bool:
        return self.y == self.predicted


class VersionManager(models.Manager["Version"]):
    def of(self, study: Study) -> models.QuerySet[Version]:
        """The study's versions, newest first. Their large fields load on first use."""
        return self.filter(study=study).defer(*LARGE_FIELDS).order_by("-number")

    def active(self, study: Study) -> Version | None:
        return self.of(study).filter(number=study.model_version).first()


class Version(models.Model):
    """A trained model. It is written once and never changed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    recipe = models.CharField(max_length=10, choices=RECIPE_CHOICES)
    feature_version = models.CharField(max_length=32)
    # Of everything that went into training. An equal digest means that the same model would come out.
    digest = models.CharField(max_length=64)
    label_count = models.PositiveIntegerField()
    pattern_count = models.PositiveIntegerField()
    automatic = models.BooleanField()
    # The version that was active when this one was trained, and how this one is clearly worse, if it is.
    compared_with = models.PositiveIntegerField(null=True)
    shortfall = models.TextField(blank=True)
    # Each metric's cross-validated value and interval, apart from `report` so that lists stay light.
    metrics = models.JSONField()
    settings = models.JSONField()
    # The paper's keywords, mined from these labels, which complete the features in an export.
    # Empty for the compact recipe, whose reader cleans a text in another way.
    keywords = models.JSONField()
    report = models.JSONField()
    # Lists of equal length: "posts" (ids), "y", and the held-out "predicted" and "scores".
    # A post that the model cannot read has a null score.
    learned_from = models.JSONField()
    model_json = models.TextField()
    # It chooses the posts of “least sure” rounds. Release 0.1.0 had none.
    teacher_json = models.TextField(default="")

    objects = VersionManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="version_numbers_differ")]

    @property
    def reader(self) -> str:
        return reader_of(self.recipe, self.settings.get("reader", ENGLISH))

    def held_out(self) -> dict[int, HeldOut]:
        """By post id, for the labelled posts that the model could read."""
        rows = zip(*(self.learned_from[name] for name in ("posts", "y", "predicted", "scores")), strict=True)
        return {post: HeldOut(y, predicted, score) for post, y, predicted, score in rows if score is not None}


class VersionPattern(models.Model):
    """One of a version's patterns as a row, so that pages can search and sort without loading the model."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="patterns", db_index=False)
    number = models.PositiveIntegerField()
    # The same in every version that has this pattern.
    key = models.CharField(max_length=64)
    items = models.JSONField()
    sentence = models.TextField()
    clauses = models.JSONField(default=list)
    label = models.CharField(max_length=14, choices=Verdict)
    support_xenophobic = models.FloatField()
    support_other = models.FloatField()
    contribution = models.FloatField()
    # The "posts" that it fits and the supports' "intervals", by label, and how many "folds" agree.
    # Release 0.1.0 kept none of these.
    evidence = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "number"], name="version_pattern_numbers_differ")
        ]

    @property
    def points(self) -> Decimal:
        return round(Decimal(self.contribution), 2)

    @property
    def supports(self) -> list[dict[str, object]]:
        shares = {XENOPHOBIC: self.support_xenophobic, NON_XENOPHOBIC: self.support_other}
        posts, intervals = self.evidence.get("posts", {}), self.evidence.get("intervals", {})
        return [
            {"label": label, "share": share, "posts": posts.get(label), "interval": intervals.get(label)}
            for label, share in shares.items()
        ]

    @property
    def only_in_counterexamples(self) -> bool:
        return not (self.support_xenophobic or self.support_other)


class ExperimentManager(models.Manager["Experiment"]):
    def finished(self, study: Study) -> models.QuerySet[Experiment]:
        return self.filter(study=study, finished_at__isnull=False).defer("labels", "figures").order_by("-id")


class Experiment(models.Model):
    """One run of the paper's comparison. The results are empty until it has finished."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    folds = models.CharField(max_length=10, choices=FOLD_KINDS)
    label_count = models.PositiveIntegerField()
    finished_at = models.DateTimeField(null=True)
    summary = models.JSONField(default=dict)
    tree_search = models.JSONField(null=True)
    # The name of each part that failed, and why.
    failures = models.JSONField(default=dict)
    # SVG text by name.
    figures = models.JSONField(default=dict)
    # [post id, class] pairs. Every cell learns from these, whatever is labelled meanwhile.
    labels = models.JSONField()

    objects = ExperimentManager()

    @property
    def fewest_trees(self) -> int | None:
        """Worked out afresh, because release 0.1.0 stored too high a number."""
        return fewest_trees(self.tree_search["balanced_accuracy"]) if self.tree_search else None


class JudgedFile(models.Model):
    """A file of posts that an admin wants a version's opinions on. They never join the study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="judged_files")
    name = models.CharField(max_length=255)
    version = models.PositiveIntegerField()
    columns = models.JSONField(default=list)
    row_count = models.PositiveIntegerField(default=0)
    # Empty until all its rows are stored.
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class JudgedRows(models.Model):
    """A run of a file's rows, which one part of its job judges."""

    file = models.ForeignKey(JudgedFile, models.CASCADE, related_name="runs")
    # Lists of equal length: each row's cells by column, its text, and then its label, score and reasons.
    cells = models.JSONField()
    texts = models.JSONField()
    opinions = models.JSONField(null=True)
