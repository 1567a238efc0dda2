from pathlib import Path
from zipfile import ZipFile

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from annotation.errors import Refused
from xenoweb.backup import schema
from xenoweb.backup.manifest import Manifest, from_newer_release, open_backup
from xenoweb.backup.rows import load_table


def restore(path: Path) -> Manifest:
    """Leaves the database as the backup's release had it, or as it was. The caller migrates it forward."""
    with open_backup(path) as (archive, manifest):
        tables = tables_in(manifest)
        # SQLite can change tables inside a transaction only if its checks were switched off before.
        with connection.constraint_checks_disabled(), transaction.atomic():
            drop_empty_site()
            migrate_to(manifest.migrations)
            load(archive, manifest, tables)
    return manifest


def tables_in(manifest: Manifest) -> list[schema.Table]:
    if schema.unknown_migrations(manifest.migrations):
        raise from_newer_release()
    tables = schema.lasting(schema.tables_after(manifest.migrations))
    expected = {table._meta.db_table: set(schema.columns_of(table)) for table in tables}
    if expected != {name: set(columns) for name, columns in manifest.tables.items()}:
        raise Refused(
            "This backup's tables match no release of Xenoweb. Restore it with the copy that made it."
        )
    return tables


def drop_empty_site() -> None:
    """Any command makes today's tables, and the backup may need earlier ones."""
    migrations = schema.applied_migrations()
    if not migrations:
        return
    tables = schema.tables_after(migrations)
    names = [connection.ops.quote_name(table._meta.db_table) for table in tables]
    refuse_if_used(tables)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Look again under a lock, in case a running server took a first account just now.
            cursor.execute(f"LOCK TABLE {', '.join(names)}")
            refuse_if_used(tables)
            cursor.execute(f"DROP TABLE {', '.join(names)}")
        else:
            for name in names:
                cursor.execute(f"DROP TABLE {name}")
    MigrationRecorder(connection).flush()


def refuse_if_used(tables: list[schema.Table]) -> None:
    if schema.holds_data(tables):
        raise Refused(
            "This site already has accounts or studies, and a restore never overwrites them. "
            "Point XENOWEB_HOME at a new folder, or DATABASE_URL at a new database."
        )


def migrate_to(migrations: list[schema.Migration]) -> None:
    executor = MigrationExecutor(connection)
    wanted = set(migrations)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, backwards) for step, backwards in everything if (step.app_label, step.name) in wanted]
    executor.migrate(migrations, plan=plan)
    if connection.vendor == "postgresql":
        # Adding a reference turns its check on at once, but the tables are loaded in any order.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def load(archive: ZipFile, manifest: Manifest, tables: list[schema.Table]) -> None:
    try:
        for table in tables:
            load_table(archive, table, manifest.tables[table._meta.db_table])
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        cause = " ".join(str(error).split())[:300]
        raise Refused(f"Nothing was restored, because the database refused a row: {cause}") from error
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # Or the first pages would be planned for empty tables.
            cursor.execute("ANALYZE")
