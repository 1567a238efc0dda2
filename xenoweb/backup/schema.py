"""Which tables a database has after a given list of migrations.

Backups never use today's model classes: the database may be waiting for an upgrade, and a backup
may come from an earlier release.
"""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

# An app's label and a migration's name.
Migration = tuple[str, str]
Table = type[Model]

# Signed-in browsers, failed sign-ins, running workers and cached columns mean nothing to a restored site.
PASSING_APPS = ("sessions", "axes")
PASSING_TABLES = (
    "annotation_storedcolumn",
    "annotation_worker",
)
# Backups travel, and a token for X spends money. By table and column.
SECRET_COLUMNS = {("annotation_collection", "token")}
# A site that was only started has rows here: Django's own, and the link for its first admin.
SELF_FILLING_TABLES = ("django_content_type", "auth_permission", "annotation_invitation")


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown_migrations(migrations: Collection[Migration]) -> list[Migration]:
    return sorted(set(migrations) - set(MigrationLoader(None).disk_migrations))


def tables_after(migrations: Collection[Migration]) -> list[Table]:
    if not migrations:
        return []
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def lasting(tables: list[Table]) -> list[Table]:
    return [
        table
        for table in tables
        if table._meta.app_label not in PASSING_APPS and table._meta.db_table not in PASSING_TABLES
    ]


def holds_data(tables: list[Table]) -> bool:
    filled_by_people = [table for table in lasting(tables) if table._meta.db_table not in SELF_FILLING_TABLES]
    return any(table._base_manager.exists() for table in filled_by_people)


def columns_of(table: Table) -> list[str]:
    return [str(field.column) for field in table._meta.local_concrete_fields]
