"""What the subcommands share."""

import click

from annotation.errors import Refused
from annotation.jobs import worker
from annotation.models import Job, Study

study_option = click.option("--study", "study_name", required=True, metavar="NAME", help="The study's name.")


def find_study(name: str) -> Study:
    study = Study.objects.named(name).first()
    if study is None:
        known = ", ".join(Study.objects.values_list("name", flat=True)) or "none yet"
        raise Refused(f'There is no study called "{name}". Studies: {known}.')
    return study


def finish(job: Job) -> Job:
    """Do a job here and now, with progress on standard error. Raises Refused if it fails."""
    return worker.run_to_end(job, tell=lambda message: click.echo(message, err=True))
