import signal
import socket
import sys
from contextlib import nullcontext

import click
from django.conf import settings
from django.contrib.auth.models import User

from annotation.people.invitations import invite_site_admin
from xenoweb import server

LOOPBACK = "127.0.0.1"


@click.command("start")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 serves other computers too.")
@click.option("--demo", is_flag=True, help="Add a study to play in.")
def command(port: int, host: str, demo: bool) -> None:
    """Start the site."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    name = socket.gethostname() if host == "0.0.0.0" else host
    settings.ALLOWED_HOSTS.append(name)
    url = settings.PUBLIC_URL or f"http://{name}:{port}"
    if host != LOOPBACK:
        # Invitations must open for colleagues, even if the admin browses on this computer.
        settings.PUBLIC_URL = url
    web = server.listen(host, port)
    if demo:
        from xenoweb.demo.study import set_up_demo

        click.echo(set_up_demo())
    click.echo(f"Xenoweb is running at {url} (Ctrl+C stops it). Its data is in {settings.HOME}.")
    if not User.objects.filter(is_superuser=True).exists():
        click.echo(f"Create the first admin with this one-time link: {url}{invite_site_admin()}")
    with nullcontext() if settings.REDIS_URL else server.embedded_worker():
        web.run()
