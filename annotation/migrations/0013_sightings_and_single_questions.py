import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0012_draws_say_how_posts_were_drawn"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="assignment",
            name="expert_gets_a_post_once",
        ),
        migrations.AddField(
            model_name="assignment",
            name="question",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="decision",
            name="key",
            field=models.UUIDField(null=True, unique=True),
        ),
        migrations.AddField(
            model_name="member",
            name="guidelines_seen",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="round",
            name="meeting_open",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="hide_model_in_review",
            field=models.BooleanField(
                default=False, verbose_name="hide the model's opinion from reviewers until they decide"
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="hide_raters_in_review",
            field=models.BooleanField(default=False, verbose_name="hide from reviewers who gave each label"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("post", "expert", "question"), name="expert_is_asked_once"
            ),
        ),
        migrations.AddField(
            model_name="sighting",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.member"
            ),
        ),
        migrations.AddField(
            model_name="sighting",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotation.post",
            ),
        ),
        migrations.AddConstraint(
            model_name="sighting",
            constraint=models.UniqueConstraint(fields=("post", "member"), name="post_is_seen_once"),
        ),
    ]
