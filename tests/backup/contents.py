"""Fills and reads every table, whatever models there are. Imported inside a site's own process."""

import json
from datetime import UTC, date, datetime
from uuid import UUID

from django.apps import apps
from django.db import transaction

from xenoweb.backup.schema import lasting

ID = 7000
# A model with a new kind of field fails the tests until it has a value here, and survives a restore.
AWKWARD = {
    "AutoField": ID,
    "BigAutoField": ID,
    "ForeignKey": ID,
    "OneToOneField": ID,
    "BigIntegerField": -(2**63) + 1,
    "IntegerField": -5,
    "PositiveBigIntegerField": 2**62,
    "PositiveIntegerField": 2**31 - 1,
    "PositiveSmallIntegerField": 7,
    "BinaryField": bytes(range(256)),
    "BooleanField": True,
    "CharField": "07",
    "DateField": date(2021, 2, 3),
    "DateTimeField": datetime(2021, 10, 31, 1, 30, 5, 123, UTC),
    "FloatField": 0.1 + 0.2,
    "JSONField": {"list": [1, 0.5, None, '\\ " é']},
    "TextField": "مرحبا 👩🏽‍🔬\r\n\t\\N \\. %s ' \" \u2028",
    "UUIDField": UUID("12345678-9abc-def0-1234-56789abcdef0"),
}


def models():
    return lasting(list(apps.get_models(include_auto_created=True)))


@transaction.atomic
def fill():
    """One row in each table. All have the same id, so every reference holds."""
    for model in models():
        row = {field.attname: AWKWARD[field.get_internal_type()] for field in model._meta.concrete_fields}
        model._base_manager.bulk_create([model(**row)])
    labels = apps.get_model("annotation", "Label").objects
    for number, seconds in enumerate([None, float("inf")]):
        labels.create(id=number + 1, study_id=ID, post_id=ID, rater_id=ID, value="skip", seconds=seconds)


def show():
    rows = {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models()}
    for collection in rows["annotation.Collection"]:
        del collection["token"]  # Left out of backups.
    print(json.dumps(rows, default=repr, sort_keys=True))
