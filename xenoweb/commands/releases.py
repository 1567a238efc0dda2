import json
from pathlib import Path

import click

from annotation.errors import Refused
from annotation.models import Release, Study
from annotation.releases.actions import delete_release, download_release
from annotation.releases.comparing import compare_releases
from annotation.releases.reads import releases_of
from xenoweb.commands import find_study, study_option
from xenoweb.commands.output import check_destination, output_option, write_output


@click.group()
def command() -> None:
    """List, save, compare and delete releases. `export --release` makes one."""


@command.command("list")
@study_option
def list_releases(study_name: str) -> None:
    """One line for each release, with the SHA-256 of its file without text."""
    for release in releases_of(find_study(study_name)):
        counts = f"{release.post_count} posts\t{release.labelled_count} labelled"
        click.echo(
            f"{release.name}\t{release.created_at:%Y-%m-%d}\t{counts}\t{release.bundles.all()[0].sha256}"
        )


@command.command()
@click.argument("name")
@study_option
@output_option
@click.option("--with-text", is_flag=True, help="The file that has the posts' text.")
def save(name: str, study_name: str, output: Path, with_text: bool) -> None:
    """Write a release's zip file again."""
    release = find_release(find_study(study_name), name)
    check_destination(output, binary=True)
    write_output(output, download_release(release=release, by=None, with_text=with_text).blocks)


@command.command()
@click.argument("old")
@click.argument("new")
@study_option
@click.option("--json", "as_json", is_flag=True, help="Also list every post that changed.")
def compare(old: str, new: str, study_name: str, as_json: bool) -> None:
    """Count the posts whose label or status differs."""
    study = find_study(study_name)
    comparison = compare_releases(find_release(study, old), find_release(study, new))
    if as_json:
        changes = [change._asdict() for change in comparison.changes]
        click.echo(json.dumps({"counts": comparison.counts, "changes": changes}))
        return
    click.echo(f"Posts: {comparison.old.post_count:,}, then {comparison.new.post_count:,}")
    for kind, count in comparison.counts.items():
        click.echo(f"{kind.capitalize()}: {count:,}")


@command.command()
@click.argument("name")
@study_option
@click.confirmation_option(prompt="A release cannot be made again as it was. Delete it?")
def delete(name: str, study_name: str) -> None:
    """Delete a release and its files."""
    delete_release(release=find_release(find_study(study_name), name), by=None)
    click.echo(f"Deleted the release “{name}”.")


def find_release(study: Study, name: str) -> Release:
    release = study.releases.filter(name__iexact=name).first()
    if release is None:
        known = ", ".join(study.releases.values_list("name", flat=True)) or "none yet"
        raise Refused(f'There is no release called "{name}". Releases: {known}.')
    return release
