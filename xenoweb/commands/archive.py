from pathlib import Path

import click

from xenoweb.backup.archiving import archive_study
from xenoweb.commands import find_study, study_option
from xenoweb.commands.output import check_destination


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@study_option
def command(file: Path, study_name: str) -> None:
    """Save one whole study to FILE, for another site to open. It has no passwords."""
    check_destination(file, binary=True)
    archive_study(study=find_study(study_name), by=None, path=file)
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")
