"""A backup is a ZIP archive: this manifest, and one file of rows for each table."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.utils import timezone

from annotation.errors import Refused
from xenoweb.backup.schema import Migration, Table, columns_of

NAME = "xenoweb-backup.json"
FORMAT_VERSION = 1
# What the zipfile and json modules raise on a flipped bit or a missing piece.
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Manifest:
    release: str
    created_at: str
    migrations: list[Migration]
    # Each table's columns, in the order of its rows.
    tables: dict[str, list[str]]
    # Only in the archive of one study: its name, and each table's first and last id.
    study: str = ""
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)


def manifest_of(migrations: list[Migration], tables: list[Table]) -> Manifest:
    columns = {table._meta.db_table: columns_of(table) for table in tables}
    return Manifest(version("xenoweb"), timezone.now().isoformat(), migrations, columns)


def rows_file(table_name: str) -> str:
    return f"tables/{table_name}.jsonl"


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(NAME, json.dumps({"format_version": FORMAT_VERSION, **asdict(manifest)}, indent=1))


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return NAME in archive.namelist()
    except DAMAGE:
        return False


def is_archive(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return bool(read_manifest(archive).study)
    except DAMAGE:
        return False


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads the whole file once, so that damage is found before the database is touched."""
    # Opened first, so that a missing or unreadable file is reported as such.
    with path.open("rb") as file:
        if not is_backup(path):
            raise Refused(f"{path.name} is not a Xenoweb backup or archive, or it is damaged or cut short.")
        with ZipFile(file) as archive:
            try:
                manifest = read_manifest(archive)
                for table_name in manifest.tables:
                    archive.getinfo(rows_file(table_name))
                if broken := archive.testzip():
                    raise BadZipFile(f"{broken} fails its checksum")
            except DAMAGE as error:
                raise Refused(f"{path.name} is damaged ({error}). Try another copy.") from error
            yield archive, manifest


def read_manifest(archive: ZipFile) -> Manifest:
    fields = json.loads(archive.read(NAME))
    if fields["format_version"] > FORMAT_VERSION:
        raise from_newer_release()
    migrations = [(app, name) for app, name in fields["migrations"]]
    spans = {name: (int(first), int(last)) for name, (first, last) in dict(fields.get("spans", {})).items()}
    study = str(fields.get("study", ""))
    return Manifest(fields["release"], fields["created_at"], migrations, dict(fields["tables"]), study, spans)


def from_newer_release() -> Refused:
    return Refused("This backup was made by a newer release of Xenoweb. Upgrade Xenoweb, then restore it.")
