import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from django.db import transaction

from annotation.errors import Refused
from annotation.importing.actions import discard_stale_uploads, start_import, upload_file
from annotation.importing.options import (
    COLUMN_ROLES,
    DATE_ORDERS,
    ENCODINGS,
    MEANINGS,
    NONE,
    options_from,
)
from annotation.models import Study
from annotation.studies.actions import create_study, lock_study
from xenoweb.commands import finish, study_option


def column_options(function: Callable[..., None]) -> Callable[..., None]:
    for role, content in reversed(COLUMN_ROLES.items()):
        explanation = f"The column with {content}{'' if role == 'text' else f', or {NONE}'}."
        function = click.option(f"--{role}-column", default="", metavar="NAME", help=explanation)(function)
    return function


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@study_option
@column_options
@click.option(
    "--per-rater-column",
    "per_rater_columns",
    multiple=True,
    metavar="NAME",
    help="One rater's labels. Repeatable.",
)
@click.option(
    "--means", multiple=True, metavar="VALUE=MEANING", help=f"One of {', '.join(MEANINGS)}. Repeatable."
)
@click.option(
    "--keep-column", "keep_columns", multiple=True, metavar="NAME", help="Keep it as a field. Repeatable."
)
@click.option(
    "--drop-column", "drop_columns", multiple=True, metavar="NAME", help="Leave it out. Repeatable."
)
@click.option(
    "--question-column",
    "question_columns",
    multiple=True,
    metavar="NAME[=QUESTION]",
    help="It answers a question, which joins the codebook if it is new. Repeatable.",
)
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="QUESTION:VALUE=OPTION",
    help="For a value that is no option.",
)
@click.option("--date-order", type=click.Choice(list(DATE_ORDERS)), help="For dates such as 01/02/2024.")
@click.option("--sheet", multiple=True, metavar="NAME", help="The workbook's sheet. Repeatable.")
@click.option("--encoding", type=click.Choice(list(ENCODINGS)), help="The file's character set.")
@click.option("--no-header", is_flag=True, help='The first row is a post. Columns are "column 1" and so on.')
@click.option("--plain-quotes", is_flag=True, help="Quotation marks are part of the text.")
@click.option("--keep-first", is_flag=True, help="Where rows contradict each other, keep the first.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
def command(file: Path, study_name: str, as_json: bool, **choices: Any) -> None:
    """Add a file's posts and labels to a study, which is created if needed."""
    options = options_from(**choices)
    # There may be no worker to do it.
    discard_stale_uploads()
    with file.open("rb") as stream:
        existing = Study.objects.named(study_name).first()
        study = existing or create_study(name=study_name)
        try:
            upload = upload_file(study=study, stream=stream, name=file.name, size=file.stat().st_size)
            summary = finish(start_import(upload=upload, options=options, by=None)).result or {}
        except Refused, KeyboardInterrupt:
            if not existing:
                delete_if_unused(study)
            raise
    click.echo(
        json.dumps(summary)
        if as_json
        else "\n".join([summary["summary"], *summary["notes"], *summary["columns"]])
    )


@transaction.atomic
def delete_if_unused(study: Study) -> None:
    """Another command, or an admin, may have begun to use it meanwhile."""
    study = lock_study(study)
    if study.post_count or study.jobs.count() > 1 or study.members.exclude(user=None).exists():
        return
    for upload in study.uploads.all():
        upload.file.delete()
    study.delete()
