from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_former_names_and_families"),
    ]

    operations = [
        migrations.RenameField(model_name="invitation", old_name="discipline", new_name="group"),
        migrations.RenameField(model_name="member", old_name="discipline", new_name="group"),
        migrations.AddField(
            model_name="decision",
            name="answers",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="guidelines",
            name="codebook",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="group",
            field=models.CharField(default="other", max_length=100),
        ),
        migrations.AddField(
            model_name="label",
            name="answers",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AlterField(
            model_name="member",
            name="group",
            field=models.CharField(default="other", max_length=100),
        ),
        migrations.AddField(
            model_name="post",
            name="answers",
            field=models.JSONField(db_default={}),
        ),
        migrations.AddField(
            model_name="post",
            name="answers_disputed",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="post",
            name="context",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="post",
            name="fields",
            field=models.JSONField(db_default={}),
        ),
        migrations.AddField(
            model_name="post",
            name="split_key",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="field_names",
            field=models.JSONField(default=list),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("answers_disputed", True)), fields=["id"], name="post_answers_disputed"
            ),
        ),
    ]
