"""Punctuation now tells posts apart. A copy that differs in it needs a label of its own."""

import re
from hashlib import blake2b
from typing import Any

from django.db import migrations
from django.db.models import F

IGNORED = re.compile(r"^\s*rt\s+@\w+:?|https?://\S+|@(?<!\w@)\w+(?:@\w[\w.-]*\w)?")
AT_ONCE = 10_000


def fingerprint(text: str) -> int:
    words = " ".join(IGNORED.sub(" ", text.casefold()).split()) or text
    return int.from_bytes(blake2b(words.encode(), digest_size=8).digest(), signed=True)


def renew(apps: Any, schema_editor: Any) -> None:
    every_post = apps.get_model("annotation", "Post").objects
    every_post.update(split_key=F("fingerprint"))
    posts = every_post.filter(erased=False)
    last_id = 0
    with schema_editor.connection.cursor() as cursor:
        while rows := list(posts.filter(id__gt=last_id).order_by("id").values_list("id", "text")[:AT_ONCE]):
            cursor.executemany(
                "UPDATE annotation_post SET fingerprint = %s WHERE id = %s",
                [(fingerprint(text), post_id) for post_id, text in rows],
            )
            last_id = rows[-1][0]
    wrong = posts.filter(same_as__isnull=False).exclude(fingerprint=F("same_as__fingerprint"))
    wrong.update(same_as=None, status="unlabelled", label="", revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_context_fields_answers_groups")]

    operations = [migrations.RunPython(renew)]
