"""The `xenoweb` command. Each subcommand is a module in `xenoweb.commands`, loaded only when called."""

import io
import os
import sys
from importlib import import_module

import click
import django
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from annotation.errors import Refused

COMMAND_MODULES = {
    "start": "start",
    "agreement": "agreement",
    "codebook": "codebook",
    "sample": "sample",
    "findings": "findings",
    "backup": "backup",
    "restore": "restore",
    "archive": "archive",
    "open-archive": "open_archive",
    "import": "import_posts",
    "train": "train",
    "predict": "predict",
    "evaluate": "evaluate",
    "worker": "worker",
    "beat": "beat",
    "admin-link": "admin_link",
    "collect": "collect",
    "erase": "erase",
    "export": "export",
    "releases": "releases",
}
# These must see the database as it is, and migrate it themselves.
BEFORE_MIGRATION = ("backup", "restore")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_MODULES:
            return None
        return import_module(f"xenoweb.commands.{COMMAND_MODULES[cmd_name]}").command


@click.group(cls=Commands)
@click.version_option(package_name="xenoweb")
@click.pass_context
def xenoweb(context: click.Context) -> None:
    """Build an expert-labelled xenophobia data set and a classifier you can read."""
    from xenoweb.upgrade import migrate

    if context.invoked_subcommand not in BEFORE_MIGRATION:
        migrate()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # On Windows, a file or a pipe would get a character set that lacks most names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ["DJANGO_SETTINGS_MODULE"] = "xenoweb.settings"
    try:
        django.setup()
        xenoweb()
    except (Refused, ImproperlyConfigured, OSError) as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        sys.exit(f"Error: the database failed: {str(error).splitlines()[0]}")
