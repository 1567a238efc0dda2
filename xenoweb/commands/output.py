"""Writing a file that a command has made."""

import sys
import uuid
from collections.abc import Iterable
from pathlib import Path
from shutil import copymode

import click
from django.conf import settings

from annotation.errors import Refused

OWN_FILES = ("xenoweb.sqlite3", "secret-key", "migrate.lock", "beat-schedule")

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    default="-",
    help="The file to write. Standard output by default.",
)


def check_destination(output: Path, *, binary: bool) -> None:
    """Refuse before any long work."""
    if output == Path("-"):
        if binary and sys.stdout.isatty():
            raise Refused("This file cannot be shown in a terminal. Add -o FILE.")
    elif not output.parent.is_dir():
        raise Refused(f"There is no folder {output.parent}.")
    elif is_the_sites_own(output.resolve()):
        raise Refused(f"{output} is one of the site's own files. Choose another name.")


def is_the_sites_own(path: Path) -> bool:
    """The database, its journal, the secret key and their locks. Some file systems ignore letter case."""
    if not path.parent.exists() or not path.parent.samefile(settings.HOME):
        return any(own.resolve() == path for own in settings.HOME.iterdir() if own.name.startswith(OWN_FILES))
    return path.name.lower().startswith(OWN_FILES)


def write_output(output: Path, blocks: Iterable[bytes]) -> None:
    """A file gets its new content whole, or stays as it was."""
    if output == Path("-"):
        sys.stdout.buffer.writelines(blocks)
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():
        with output.open("wb") as pipe_or_device:
            pipe_or_device.writelines(blocks)
    else:
        replace_file(output.resolve(), blocks)


def replace_file(path: Path, blocks: Iterable[bytes]) -> None:
    draft = path.with_name(f".xenoweb-{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                copymode(path, draft)
            file.writelines(blocks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
