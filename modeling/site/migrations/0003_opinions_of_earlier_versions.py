"""Give the opinions that release 0.1.0 stored their held-out labels, and their patterns' keys."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

POSTS_AT_ONCE = 500


def complete_opinions(apps: Any, _: Any) -> None:
    for version in apps.get_model("modeling", "Version").objects.defer("model_json").iterator(1):
        own = {"study": version.study_id, "version": version.number}
        keys = version.patterns.filter(number=OuterRef("number")).values("key")
        apps.get_model("annotation", "SuggestionPattern").objects.filter(**own).update(key=Subquery(keys))

        opinions = apps.get_model("annotation", "Suggestion").objects.filter(**own).exclude(label="")
        verdicts = list(zip(version.learned_from["posts"], version.learned_from["predicted"], strict=True))
        for predicted, label in enumerate(["non-xenophobic", "xenophobic"]):
            posts = [post for post, verdict in verdicts if verdict == predicted]
            for start in range(0, len(posts), POSTS_AT_ONCE):
                opinions.filter(post__in=posts[start : start + POSTS_AT_ONCE]).update(held_out_label=label)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_held_out_labels_and_themes"),
        ("modeling", "0002_readers_teachers_and_evidence"),
    ]
    operations = [migrations.RunPython(complete_opinions, migrations.RunPython.noop)]
