from typing import IO

import click

from annotation.erasing.actions import start_erasing
from annotation.errors import Refused
from xenoweb.commands import find_study, finish, study_option


@click.command()
@click.argument("source_ids", nargs=-1, metavar="[ID]...")
@study_option
@click.option(
    "--from", "listing", type=click.File(encoding="utf-8-sig"), help="A file with one id on each line."
)
def command(source_ids: tuple[str, ...], study_name: str, listing: IO[str] | None) -> None:
    """Erase the text of the posts with these source ids, for good. Ids and labels remain."""
    study = find_study(study_name)
    try:
        listed = listing.read().splitlines() if listing else []
    except UnicodeDecodeError:
        raise Refused("The list of ids is not UTF-8 text.") from None
    result = finish(start_erasing(study=study, by=None, source_ids=[*source_ids, *listed])).result or {}
    if not result["erased"]:
        raise Refused(result["warning"])
    click.echo(f"{result['summary']} {result.get('warning', '')}".strip())
