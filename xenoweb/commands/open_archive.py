from pathlib import Path

import click

from xenoweb.backup.opening import open_archive


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", default="", help="The new study's name, if not the one that it had.")
def command(file: Path, name: str) -> None:
    """Add the study in an archive to this site. People can go on working."""
    click.echo("Opening…", err=True)
    study = open_archive(file, name=name)
    click.echo(
        f'Opened "{study.name}". To let its people in, send each a password link from its People page.'
    )
