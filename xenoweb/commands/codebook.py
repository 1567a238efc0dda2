import json
from pathlib import Path

import click
from django.db import transaction

from annotation.codebook.actions import SETTLING_JOB, set_codebook
from annotation.codebook.definition import as_definition
from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.models import Job, Study
from annotation.studies.actions import create_study
from annotation.words import counted
from xenoweb.commands import find_study, finish, study_option

MAX_BYTES = 10_000_000


@click.command("codebook")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@study_option
def command(file: Path | None, study_name: str) -> None:
    """Set a study's questions from a JSON file, creating the study if needed. With no file, print them."""
    if file is None:
        text = json.dumps(as_definition(codebook_of(find_study(study_name))), indent=2, ensure_ascii=False)
        click.echo(text.encode())
        return
    if file.stat().st_size > MAX_BYTES:
        raise Refused(f"A codebook's file can have at most {MAX_BYTES // 1_000_000} MB.")
    try:
        definition = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Refused(f"{file.name} is not JSON in UTF-8: {error}") from None
    with transaction.atomic():
        study = Study.objects.named(study_name).first() or create_study(name=study_name)
        codebook = set_codebook(study=study, by=None, definition=definition)
    for job in study.jobs.filter(kind=SETTLING_JOB, state__in=Job.UNFINISHED):
        finish(job)
    retired = [question.name for question in codebook.questions if question.retired]
    click.echo(f"The codebook has {counted(len(codebook.in_use), 'question')}.", err=True)
    if retired:
        click.echo(f"Retired, with their answers kept: {', '.join(retired)}.", err=True)
