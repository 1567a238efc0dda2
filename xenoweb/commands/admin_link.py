import click
from django.conf import settings

from annotation.people.invitations import invite_site_admin

# Where `start` last served this site.
LAST_ADDRESS = settings.HOME / "address"


@click.command("admin-link")
def command() -> None:
    """Print a one-time link that makes a site admin."""
    served_at = LAST_ADDRESS.read_text(encoding="utf-8") if LAST_ADDRESS.exists() else "http://127.0.0.1:8000"
    click.echo(f"{settings.PUBLIC_URL or served_at}{invite_site_admin()}")
