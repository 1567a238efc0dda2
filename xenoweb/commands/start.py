import signal
import socket
import sys
from contextlib import nullcontext

import click
from django.conf import settings
from django.contrib.auth.models import User

from annotation.errors import Refused
from annotation.people.invitations import invite_site_admin
from xenoweb import embedded_worker, server
from xenoweb.commands.admin_link import LAST_ADDRESS
from xenoweb.demo.accounts import close_demo_accounts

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
    refuse_busy_port(LOOPBACK if host == "0.0.0.0" else host, port)
    web = server.listen(host, port)
    LAST_ADDRESS.write_text(url, encoding="utf-8")
    if demo:
        from xenoweb.demo.study import set_up_demo

        click.echo(set_up_demo())
    elif close_demo_accounts():
        click.echo("The demo's passwords are turned off. Start with --demo to get new ones.")
    click.echo(f"Xenoweb is running at {url} (Ctrl+C stops it). Its data is in {settings.HOME}.")
    if not User.objects.filter(is_superuser=True).exists():
        click.echo(f"Create the first admin with this one-time link: {url}{invite_site_admin()}")
    with nullcontext() if settings.REDIS_URL else embedded_worker.on_call():
        web.run()


def refuse_busy_port(host: str, port: int) -> None:
    """Windows lets the server bind a port that another program is listening on."""
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return
    raise Refused(f"Cannot listen on {host}:{port}, which another program is using. Try another --port.")
