import click
from django.conf import settings

from annotation.errors import Refused


@click.command("beat")
def command() -> None:
    """Start scheduled work and rescue stalled jobs, on a team server."""
    if not settings.REDIS_URL:
        raise Refused(
            f"beat needs REDIS_URL. Without Redis, `{settings.COMMAND} start` does this work itself."
        )
    from xenoweb.celery import app

    app.start(["--quiet", "beat"])
