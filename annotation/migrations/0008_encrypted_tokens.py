from base64 import urlsafe_b64encode
from typing import Any

from django.db import migrations
from django.utils.crypto import salted_hmac

from annotation.models.sealed import SealedTextField


def encrypt(apps: Any, schema_editor: Any) -> None:
    from cryptography.fernet import Fernet

    cipher = Fernet(urlsafe_b64encode(salted_hmac("sealed text", "", algorithm="sha256").digest()))
    for collection in apps.get_model("annotation", "Collection").objects.exclude(token=""):
        collection.token = cipher.encrypt(collection.token.encode()).decode()
        collection.save(update_fields=["token"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_rounds")]

    operations = [
        migrations.RunPython(encrypt),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.AlterField("collection", "token", SealedTextField(blank=True))]
        ),
    ]
