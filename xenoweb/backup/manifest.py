"""A backup is a ZIP archive: this manifest, and one file of rows for each table."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from annotation.errors import Refused
from xenoweb.backup.schema import Migration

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


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads the whole file once, so that damage is found before the database is touched."""
    # Opened first, so that a missing or unreadable file is reported as such.
    with path.open("rb") as file:
        if not is_backup(path):
            raise Refused(f"{path} is not a Xenoweb backup, or it is damaged or cut short.")
        with ZipFile(file) as archive:
            try:
                manifest = read_manifest(archive)
                for table_name in manifest.tables:
                    archive.getinfo(rows_file(table_name))
                if broken := archive.testzip():
                    raise BadZipFile(f"{broken} fails its checksum")
            except DAMAGE as error:
                raise Refused(f"{path} is damaged ({error}). Try another copy.") from error
            yield archive, manifest


def read_manifest(archive: ZipFile) -> Manifest:
    fields = json.loads(archive.read(NAME))
    if fields["format_version"] > FORMAT_VERSION:
        raise from_newer_release()
    migrations = [(app, name) for app, name in fields["migrations"]]
    return Manifest(fields["release"], fields["created_at"], migrations, dict(fields["tables"]))


def from_newer_release() -> Refused:
    return Refused("This backup was made by a newer release of Xenoweb. Upgrade Xenoweb, then restore it.")
