"""One study as a file. It is the backup of a site with only that study, to which nobody can sign in."""

from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

from django.db.models import Max, Min

from annotation.errors import Refused
from annotation.log import log_action
from annotation.models import Member, Post, Study
from annotation.posts.blindness import hand_over_whole
from xenoweb.backup import schema
from xenoweb.backup.manifest import is_archive, manifest_of, write_manifest
from xenoweb.backup.study_tables import fixed_columns, rows_of
from xenoweb.backup.writing import add_table, snapshot, written_then_renamed


def archive_study(*, study: Study, by: Member | None, path: Path) -> None:
    if not path.parent.is_dir():
        raise Refused(f"The folder {path.parent} does not exist.")
    if path.exists() and not is_archive(path):
        raise Refused(f"{path} exists and is not a study's archive. Choose another name.")
    hand_over_whole(by, Post.objects.of(study))
    with (
        snapshot(),
        written_then_renamed(path.resolve()) as file,
        ZipFile(file, "w", compresslevel=1) as archive,
    ):
        migrations = schema.applied_migrations()
        tables = schema.lasting(schema.tables_after(migrations))
        spans = {}
        for table in tables:
            rows = rows_of(table, study.id)
            add_table(archive, table, rows, fixed_columns(table))
            if (span := rows.aggregate(first=Min("pk"), last=Max("pk")))["first"] is not None:
                spans[table._meta.db_table] = (span["first"], span["last"])
        write_manifest(archive, replace(manifest_of(migrations, tables), study=study.name, spans=spans))
    log_action(study, by, "Saved the study as an archive")
