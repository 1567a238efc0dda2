from pathlib import Path
from typing import Any

import click

from annotation.batches.plan import MAX_POSTS
from annotation.errors import Refused
from annotation.findings.asking import Aim
from annotation.findings.measuring import write_sample
from annotation.models import Suggestion
from annotation.words import counted
from modeling.site.activation import request_scoring
from xenoweb.commands import find_study, finish, study_option
from xenoweb.commands.filtering import filter_options, take_filter
from xenoweb.commands.output import check_destination, output_option, write_output


@click.command("sample")
@study_option
@click.option("--posts", type=click.IntRange(1, MAX_POSTS), help="How many to draw; with --margin, at most.")
@click.option("--margin", type=float, help="Draw enough for ± this many points.")
@click.option("--by", default="", metavar="FIELD|week|month", help="Measure each of these groups as well.")
@click.option("--seed", type=click.IntRange(0), help="Makes the draw repeatable.")
@output_option
@filter_options
def command(study_name: str, output: Path, seed: int | None, **options: Any) -> None:
    """Draw a measuring round, and write it as CSV or .xlsx, for labelling elsewhere."""
    study = find_study(study_name)
    aim = Aim(post_filter=take_filter(study, options), **options)
    if aim.posts is None and aim.margin is None:
        raise Refused("Say how many posts to draw (--posts 400), or how precise to be (--margin 2).")
    workbook = output.suffix.lower() == ".xlsx"
    check_destination(output, binary=workbook)
    if Suggestion.objects.lacking(study).exists():
        try:
            finish(request_scoring(study=study, by=None))
        except Refused as refusal:
            click.echo(f"Some posts have no score, so the model guides the draw less. {refusal}", err=True)
        study.refresh_from_db()
    entry = write_sample(
        study=study,
        aim=aim,
        workbook=workbook,
        seed=seed,
        write=lambda content: write_output(output, [content]),
    )
    drawn = (
        f"Round {entry.number} has {entry.draws.count():,} of {counted(entry.pool_size or 0, 'free post')}."
    )
    advice = "Label them from the top, in a column called “label”, and import the file into this study."
    click.echo(f"{drawn} {advice}", err=True)
