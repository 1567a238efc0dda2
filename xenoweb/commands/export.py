from pathlib import Path
from typing import Any

import click

from annotation.errors import Refused
from annotation.exporting.actions import FORMATS, Download, export_study
from annotation.exporting.table import Selection
from annotation.models import Study
from annotation.releases.actions import download_release, start_release
from xenoweb.commands import find_study, finish, study_option
from xenoweb.commands.filtering import filter_options, take_filter
from xenoweb.commands.output import check_destination, output_option, write_output

RELEASE_OPTIONS = (
    "name",
    "licence",
    "creator",
    "url",
    "with_text",
    "labelled_only",
    "unmasked",
    "with_field",
)


@click.command()
@study_option
@click.option("--format", type=click.Choice(list(FORMATS)), help="By default, as FILE's name says, or jsonl.")
@output_option
@filter_options
@click.option("--features", is_flag=True, help="Add each post's INTER features.")
@click.option("--themes", is_flag=True, help="Add each post's score for each of the model's themes.")
@click.option("--explanations", is_flag=True, help="Add the active model's opinion and patterns.")
@click.option("--release", is_flag=True, help="Freeze a release for publication, and write its zip file.")
@click.option("--name", help="The release's name; v1, v2 and so on by default.")
@click.option("--licence", help="The release's licence, such as CC-BY-4.0.")
@click.option("--creator", help="Who made the release, to credit.")
@click.option("--url", help="Where the release will be published.")
@click.option("--with-field", metavar="NAME", multiple=True, help="Put this field into the release.")
@click.option(
    "--unmasked", is_flag=True, help="Keep handles, email addresses and phone numbers in the release."
)
@click.option("--with-text", is_flag=True, help="Put the posts' text into the release.")
@click.option("--labelled-only", is_flag=True, help="Leave unlabelled posts out of the release.")
def command(study_name: str, format: str | None, output: Path, release: bool, **options: Any) -> None:
    """Write a study's posts and labels."""
    study = find_study(study_name)
    posts = take_filter(study, options)
    given = {name: value for name, value in options.items() if value}
    for name in given:
        if (name in RELEASE_OPTIONS) != release:
            problem = "does not go with" if release else "needs"
            raise Refused(f"--{name.replace('_', '-')} {problem} --release.")
    format = format or format_of(output)
    check_destination(output, binary=release or format in ("xlsx", "parquet"))
    if release:
        download = make_release(study, format, given | {"posts": posts})
    else:
        download = export_study(study=study, by=None, format=format, selection=Selection(posts, **given))
    write_output(output, download.blocks)


def make_release(study: Study, format: str, options: dict[str, Any]) -> Download:
    if format not in ("csv", "jsonl"):
        raise Refused("A release is a zip file with CSV and JSON Lines inside, and has no other format.")
    fields = options.pop("with_field", ())
    job = finish(start_release(study=study, by=None, fields=fields, **options))
    release = study.releases.get(job=job)
    click.echo(f"Made the release “{release.name}”.", err=True)
    return download_release(release=release, by=None, with_text="with_text" in options)


def format_of(path: Path) -> str:
    by_suffix = {format.suffix: name for name, format in reversed(FORMATS.items())}
    return by_suffix.get(path.suffix.lower(), "jsonl")
