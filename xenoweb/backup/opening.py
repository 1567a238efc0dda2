"""Adding an archived study to a site that may have others, while people go on working."""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from graphlib import TopologicalSorter
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone

from annotation.bulk import chunks, insert_rows, let_others_write, refresh_statistics
from annotation.errors import Conflict, Refused
from annotation.log import log_action
from annotation.models import Job, Study
from annotation.sql import run_sql
from xenoweb.backup import schema
from xenoweb.backup.manifest import Manifest, open_backup
from xenoweb.backup.restoring import tables_in
from xenoweb.backup.rows import batches_in
from xenoweb.backup.study_tables import (
    HIDDEN_IDS,
    LEFT_OUT,
    STUDY,
    USER,
    Shift,
    fixed_columns,
    relations_of,
    target_of,
)

# If no row has come for this long, the opening was killed, and what it left is deleted.
GIVEN_UP_AFTER = timedelta(minutes=10)
LINKS_AT_ONCE = 1000


def open_archive(path: Path, *, name: str = "") -> Study:
    with in_todays_tables(path) as (archive, manifest):
        name = " ".join(name.split()) or manifest.study
        check_name(name)
        opening = Opening(archive, manifest)
        try:
            return opening.run(name)
        except (DataError, IntegrityError, LookupError, TypeError, ValueError) as error:
            cause = " ".join(str(error).split())[:300]
            raise Refused(f"The study was not opened, because a row in the file is wrong: {cause}") from error
        finally:
            opening.clearing.update(run_after=timezone.now())


def check_name(name: str) -> None:
    if len(name) > 100:
        raise Refused("A study's name has at most 100 characters.")
    if Study.objects.named(name).exists():
        raise Conflict(f"There is already a study called “{name}”. Give the new one another name.")


@contextmanager
def in_todays_tables(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """An earlier release's archive is restored into a passing site, migrated there, and saved again."""
    with open_backup(path) as (archive, manifest):
        if not manifest.study:
            raise Refused(
                "This is the backup of a whole site. Load it into an empty site "
                f"with `{settings.COMMAND} restore`."
            )
        tables_in(manifest)
        if sorted(manifest.migrations) == schema.applied_migrations():
            yield archive, manifest
            return
    with tempfile.TemporaryDirectory() as folder:
        upgraded = Path(folder, "upgraded.zip")
        passing_site = os.environ | {"XENOWEB_HOME": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        for command in (
            ["restore", str(path.resolve())],
            ["archive", str(upgraded), f"--study={manifest.study}"],
        ):
            done = subprocess.run(
                [sys.executable, "-m", "xenoweb", *command], env=passing_site, capture_output=True, text=True
            )
            if done.returncode:
                raise Refused(f"The archive could not be upgraded. {done.stderr.strip().splitlines()[-1]}")
        with open_backup(upgraded) as opened:
            yield opened


class Opening:
    """Rows go in by short transactions. Until the last, the study is closed, and waits to be deleted."""

    def __init__(self, archive: ZipFile, manifest: Manifest) -> None:
        self.archive = archive
        self.manifest = manifest
        self.tables = {table._meta.db_table: table for table in tables_in(manifest)}
        self.shifts: dict[str, Shift] = defaultdict(Shift)
        self.clearing = Job.objects.none()

    def run(self, name: str) -> Study:
        for table_name, (first, last) in self.manifest.spans.items():
            if self.tables[table_name]._meta.auto_field:
                self.shifts[table_name] = reserve_ids(table_name, first, last)
        [[row]] = self.batches(STUDY)
        settled = dict(zip(self.field_names(STUDY), row, strict=True)) | {"name": name}
        closed = settled | {
            "name": f"(study {settled['id']}, being opened)",
            "last_post_id": 0,
            "model_version": 0,
        }
        with transaction.atomic():
            insert_rows(Study, list(closed), [list(closed.values())])
            job = Job.objects.create(
                study_id=settled["id"], kind=Study.DELETION_JOB, run_after=timezone.now() + GIVEN_UP_AFTER
            )
            self.clearing = Job.objects.filter(id=job.id, state=Job.State.QUEUED, attempts=0)
        for table_name in self.in_order_of_need():
            self.load(table_name)
        refresh_statistics(*self.tables.values())
        with self.writing():
            check_name(name)
            self.clearing.delete()
            study = Study.objects.filter(id=settled["id"])
            study.update(**{column: settled[column] for column in ("name", "last_post_id", "model_version")})
            log_action(study.get(), None, f"Opened the archive of {self.manifest.created_at[:10]}")
        return study.get()

    def in_order_of_need(self) -> list[str]:
        needs = {
            name: set(map(target_of, relations_of(table))) - {name} for name, table in self.tables.items()
        }
        return [name for name in TopologicalSorter(needs).static_order() if name not in {STUDY, *LEFT_OUT}]

    def load(self, table_name: str) -> None:
        table, columns = self.tables[table_name], self.manifest.tables[table_name]
        # A near-copy may come before its original, so such links are made afterwards.
        own = [columns.index(field.column) for field in relations_of(table) if target_of(field) == table_name]
        links: dict[int, list[tuple[int, int]]] = {place: [] for place in own}
        for rows in self.batches(table_name):
            for place, row in ((place, row) for place in own for row in rows if row[place]):
                links[place].append((row[place], row[columns.index("id")]))
                row[place] = None
            with self.writing():
                insert_rows(table, self.field_names(table_name), rows)
        for place, pairs in links.items():
            for chunk in chunks(pairs, LINKS_AT_ONCE):
                with self.writing(), connection.cursor() as cursor:
                    cursor.executemany(f"UPDATE {table_name} SET {columns[place]} = %s WHERE id = %s", chunk)

    @contextmanager
    def writing(self) -> Iterator[None]:
        with transaction.atomic():
            if not self.clearing.update(run_after=timezone.now() + GIVEN_UP_AFTER):
                raise Refused("Opening the archive stalled for too long. Try again.")
            yield
        let_others_write()

    def field_names(self, table_name: str) -> list[str]:
        by_column = {
            field.column: field.name for field in self.tables[table_name]._meta.local_concrete_fields
        }
        return [by_column[column] for column in self.manifest.tables[table_name]]

    def batches(self, table_name: str) -> Iterator[list[list[Any]]]:
        table, columns = self.tables[table_name], self.manifest.tables[table_name]
        changes = [(columns.index(column), change) for column, change in self.changes_in(table).items()]
        fixed = [(columns.index(column), value) for column, value in fixed_columns(table).items()]
        for rows in batches_in(self.archive, table, columns):
            for row in rows:
                for place, value in fixed:
                    row[place] = value
                for place, change in changes:
                    if row[place] is not None:
                        row[place] = change(row[place])
            yield rows

    def changes_in(self, table: schema.Table) -> dict[str, Callable[[Any], Any]]:
        name = table._meta.db_table
        changes: dict[str, Callable[[Any], Any]] = (
            {"id": self.shifts[name].row} if table._meta.auto_field else {}
        )
        changes |= {field.column: self.shifts[target_of(field)].row for field in relations_of(table)}
        for column, renumber in HIDDEN_IDS.get(name, {}).items():
            changes[column] = partial(renumber, shifts=self.shifts)
        for field in table._meta.local_concrete_fields:
            if field.unique and field.get_internal_type() == "UUIDField":
                # The site may have the study already, under another name.
                changes[str(field.column)] = lambda _: uuid4().hex
        if name == USER:
            taken = {username.lower() for username in User.objects.values_list("username", flat=True)}
            changes["username"] = partial(unused_username, taken)
        return changes


def unused_username(taken: set[str], wanted: str) -> str:
    """An account here with the same name may be someone else's, so it never gets the study."""
    names = (f"{wanted[:140]}-{number}" if number > 1 else wanted for number in count(1))
    taken.add((name := next(name for name in names if name.lower() not in taken)).lower())
    return name


@transaction.atomic
def reserve_ids(table: str, first: int, last: int) -> Shift:
    """Ids stay as they were if the site has never come that far."""
    if connection.vendor == "postgresql":
        run_sql(f"LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE")
        [(free,)] = run_sql("SELECT nextval(pg_get_serial_sequence(%s, 'id'))", table)
        by = max(free - first, 0)
        run_sql("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", table, last + by)
    else:
        [(used,)] = run_sql("SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = %s", table)
        by = max(used + 1 - first, 0)
        run_sql("DELETE FROM sqlite_sequence WHERE name = %s", table)
        run_sql("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last + by)
    return Shift(first, last, by)
