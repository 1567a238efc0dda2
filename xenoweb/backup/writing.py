import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedWriter
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet

from annotation.errors import Refused
from xenoweb.backup import schema
from xenoweb.backup.manifest import is_archive, is_backup, manifest_of, rows_file, write_manifest
from xenoweb.backup.rows import dump_table, kinds_of

# Not `atomic`, which on SQLite takes the write lock and would stop all labelling.
BEGIN_SNAPSHOT = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
BUFFER_BYTES = 2**20


def back_up(path: Path) -> None:
    with snapshot():
        migrations = schema.applied_migrations()
        tables = schema.lasting(schema.tables_after(migrations))
        check_target(path, tables)
        manifest = manifest_of(migrations, tables)
        with written_then_renamed(path.resolve()) as file, ZipFile(file, "w", compresslevel=1) as archive:
            write_manifest(archive, manifest)
            for table in tables:
                add_table(archive, table)


def check_target(path: Path, tables: list[schema.Table]) -> None:
    if not path.parent.is_dir():
        raise Refused(f"The folder {path.parent} does not exist.")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if not (path.is_file() and is_backup(path)) or is_archive(path):
        raise Refused(f"{path} exists and is not a Xenoweb backup. Choose another name.")
    # Typing `backup` for `restore` on a new computer must not cost the only copy.
    if not schema.holds_data(tables):
        raise Refused(
            f"This site is empty, so the backup in {path} was kept. "
            f"Did you mean `{settings.COMMAND} restore`?"
        )


def add_table(
    archive: ZipFile, table: schema.Table, only: QuerySet[Any] | None = None, fixed: Mapping[str, Any] = {}
) -> None:
    # Binary columns hold features and uploads, which take long to compress and hardly shrink.
    archive.compression = ZIP_STORED if "BinaryField" in kinds_of(table) else ZIP_DEFLATED
    entry = archive.open(rows_file(table._meta.db_table), "w", force_zip64=True)
    with BufferedWriter(entry, BUFFER_BYTES) as file:
        dump_table(table, file, only, fixed)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read in the block sees the database as the first did, while others go on writing."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_SNAPSHOT[connection.vendor])
    try:
        yield
    finally:
        connection.rollback()


@contextmanager
def written_then_renamed(path: Path) -> Iterator[IO[bytes]]:
    """The file gets its name only once it is whole and on disk. Only its owner can read it."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
