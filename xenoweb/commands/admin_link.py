import click
from django.conf import settings

from annotation.people.invitations import invite_site_admin


@click.command("admin-link")
def command() -> None:
    """Print a one-time link that makes a site admin."""
    click.echo(f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{invite_site_admin()}")
