from pathlib import Path

import click

from xenoweb import upgrade
from xenoweb.backup.schema import applied_migrations
from xenoweb.backup.writing import back_up


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Save the whole site to FILE. People can go on working."""
    # An existing database is saved as it is, so that a backup can come before an upgrade.
    if not applied_migrations():
        upgrade.migrate()
    upgrade.refuse_newer_database()
    click.echo("Backing up…", err=True)
    back_up(file)
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")
