from pathlib import Path
from typing import Any

import click

from annotation.exporting.actions import FORMATS, export_study
from annotation.exporting.table import Selection
from annotation.models import Status, Verdict
from xenoweb.commands import find_study, study_option
from xenoweb.commands.output import check_destination, output_option, write_output

DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@study_option
@click.option("--format", type=click.Choice(list(FORMATS)), help="By default, as FILE's name says, or jsonl.")
@output_option
@click.option("--status", type=click.Choice(Status.values), multiple=True, help="Only posts of this status.")
@click.option("--label", type=click.Choice(Verdict.values), help="Only posts with this label.")
@click.option("--since", type=DAY, help="Only posts dated this day or later.")
@click.option("--until", type=DAY, help="Only posts dated this day or earlier.")
@click.option("--features", is_flag=True, help="Add each post's INTER features.")
@click.option("--explanations", is_flag=True, help="Add the active model's opinion and patterns.")
def command(study_name: str, format: str | None, output: Path, **choices: Any) -> None:
    """Write a study's posts and labels."""
    study = find_study(study_name)
    format = format or format_of(output)
    check_destination(output, binary=format in ("xlsx", "parquet"))
    download = export_study(study=study, by=None, format=format, selection=Selection(**choices))
    write_output(output, download.blocks)


def format_of(path: Path) -> str:
    by_suffix = {format.suffix: name for name, format in FORMATS.items()}
    return by_suffix.get(path.suffix.lower(), "jsonl")
