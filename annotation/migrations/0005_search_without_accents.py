"""Searches ignore accents, curly quotes and the letter case of every script."""

import re
import unicodedata
from typing import Any

from django.db import migrations, models

from annotation.models.indexes import SubstringIndex

PLAIN_FORMS = dict(zip("łøđıħ‘’ʼ“”„«»", 'lodih\'\'\'"""""', strict=True)) | {"æ": "ae", "œ": "oe"}
IGNORED = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u00ad\u200b\ufe0f"
NOT_PLAIN = re.compile(f"[{IGNORED}{''.join(PLAIN_FORMS)}]")
AT_ONCE = 10_000


def folded_text(text: str) -> str | None:
    apart = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()
    plain = unicodedata.normalize("NFC", NOT_PLAIN.sub(lambda odd: PLAIN_FORMS.get(odd[0], ""), apart))
    folded = " ".join(plain.lower().split())
    return None if folded.encode() == text.strip().encode().lower() else folded


def fold_texts(apps: Any, schema_editor: Any) -> None:
    posts = apps.get_model("annotation", "Post").objects.order_by("id")
    last_id = 0
    with schema_editor.connection.cursor() as cursor:
        while rows := list(posts.filter(id__gt=last_id).values_list("id", "text")[:AT_ONCE]):
            cursor.executemany(
                "UPDATE annotation_post SET folded_text = %s WHERE id = %s",
                [(folded, post_id) for post_id, text in rows if (folded := folded_text(text)) is not None],
            )
            last_id = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_exact_near_copies")]

    operations = [
        migrations.RemoveIndex(model_name="post", name="post_by_text"),
        migrations.AddField(model_name="post", name="folded_text", field=models.TextField(null=True)),
        migrations.AddIndex(
            model_name="post", index=SubstringIndex(fields=["folded_text", "text"], name="post_by_text")
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("posted_at__isnull", False)), fields=["posted_at"], name="post_by_date"
            ),
        ),
        migrations.RunPython(fold_texts),
    ]
