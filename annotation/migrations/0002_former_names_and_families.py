from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="former_names",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="suggestionpattern",
            name="family",
            field=models.CharField(blank=True, max_length=12),
        ),
    ]
