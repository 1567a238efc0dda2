import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Setup",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="model_setup",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                (
                    "recipe",
                    models.CharField(
                        choices=[("compact", "Compact"), ("paper", "Paper")], default="compact", max_length=10
                    ),
                ),
                (
                    "retrain_after",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Leave empty to retrain only when you press the button.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="retrain by itself after this many newly labelled posts",
                    ),
                ),
                (
                    "counterexamples",
                    models.BooleanField(
                        default=True, verbose_name="also learn from the built-in example sentences"
                    ),
                ),
                ("themes", models.JSONField(default=dict)),
                ("added_phrases", models.JSONField(default=list)),
                ("banned_phrases", models.JSONField(default=list)),
                ("banned_patterns", models.JSONField(default=dict)),
                ("labels_at_last_request", models.PositiveIntegerField(default=0)),
                ("scoring_asked_through", models.BigIntegerField(default=0)),
                ("tidy_after", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "folds",
                    models.CharField(
                        choices=[("stratified", "Stratified"), ("dob-scv", "DOB-SCV")], max_length=10
                    ),
                ),
                ("label_count", models.PositiveIntegerField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("summary", models.JSONField(default=dict)),
                ("tree_search", models.JSONField(null=True)),
                ("failures", models.JSONField(default=dict)),
                ("figures", models.JSONField(default=dict)),
                ("labels", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "recipe",
                    models.CharField(choices=[("compact", "Compact"), ("paper", "Paper")], max_length=10),
                ),
                ("feature_version", models.CharField(max_length=32)),
                ("digest", models.CharField(max_length=64)),
                ("label_count", models.PositiveIntegerField()),
                ("pattern_count", models.PositiveIntegerField()),
                ("automatic", models.BooleanField()),
                ("compared_with", models.PositiveIntegerField(null=True)),
                ("shortfall", models.TextField(blank=True)),
                ("metrics", models.JSONField()),
                ("settings", models.JSONField()),
                ("keywords", models.JSONField()),
                ("report", models.JSONField()),
                ("learned_from", models.JSONField()),
                ("model_json", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="VersionPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=64)),
                ("items", models.JSONField()),
                ("sentence", models.TextField()),
                (
                    "label",
                    models.CharField(
                        choices=[("xenophobic", "Xenophobic"), ("non-xenophobic", "Non-xenophobic")],
                        max_length=14,
                    ),
                ),
                ("support_xenophobic", models.FloatField()),
                ("support_other", models.FloatField()),
                ("contribution", models.FloatField()),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="patterns",
                        to="modeling.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredFeatures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.CharField(max_length=32)),
                ("data", models.BinaryField()),
                (
                    "post",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stored_features",
                        to="annotation.post",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("post", "version"), name="features_are_stored_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="version_numbers_differ"),
        ),
        migrations.AddConstraint(
            model_name="versionpattern",
            constraint=models.UniqueConstraint(
                fields=("version", "number"), name="version_pattern_numbers_differ"
            ),
        ),
    ]
