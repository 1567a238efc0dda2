"""Bring the database up to this release."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from annotation.errors import Refused
from xenoweb.backup import schema
from xenoweb.backup.writing import back_up

# Any number will do, as long as every process uses the same.
POSTGRESQL_LOCK = 0x78656E6F


def migrate() -> None:
    with schema_lock():
        refuse_newer_database()
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        # A team server's disk is not ours to keep files on; its operator backs up.
        if connection.vendor == "sqlite":
            back_up_before_upgrade()
        click.echo("Preparing the database…", err=True)
        call_command("migrate", verbosity=0, skip_checks=True)


def refuse_newer_database() -> None:
    if schema.unknown_migrations(schema.applied_migrations()):
        raise Refused("A newer release of Xenoweb has used this database. Upgrade Xenoweb to open it.")


def back_up_before_upgrade() -> None:
    if not schema.holds_data(schema.tables_after(schema.applied_migrations())):
        return
    path = settings.HOME / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    click.echo(f"Backing up to {path} before the upgrade…", err=True)
    back_up(path)


@contextmanager
def schema_lock() -> Iterator[None]:
    """Commands may meet the same empty database at once, on PostgreSQL even from different computers."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [POSTGRESQL_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [POSTGRESQL_LOCK])
