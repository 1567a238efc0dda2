"""Bring the database up to this release."""

import click
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def migrate() -> None:
    # Two commands may meet the same empty home.
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            click.echo("Preparing the database…", err=True)
            call_command("migrate", verbosity=0, skip_checks=True)
