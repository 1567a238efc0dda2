from pathlib import Path

import click

from annotation.models import Study
from xenoweb import upgrade
from xenoweb.backup.restoring import restore


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Load a backup into an empty site, on SQLite or PostgreSQL."""
    with upgrade.schema_lock():
        upgrade.refuse_newer_database()
        click.echo("Restoring…", err=True)
        manifest = restore(file)
    upgrade.migrate()
    studies = ", ".join(Study.objects.values_list("name", flat=True)) or "none"
    click.echo(f"Restored the backup of {manifest.created_at[:10]}. Studies: {studies}.")
