"""The post filter as options of a command."""

from collections.abc import Callable
from typing import Any

import click

from annotation.errors import Refused
from annotation.models import Status, Study, Verdict
from annotation.posts.filter_forms import checked_filter, is_filter_option
from annotation.posts.filters import FIELD_PREFIX, PostFilter

OPTIONS = (
    click.option("--search", "q", help='Only posts with all these words, or this "phrase".'),
    click.option(
        "--status", type=click.Choice(Status.values), multiple=True, help="Only posts of this status."
    ),
    click.option("--label", type=click.Choice(Verdict.values), help="Only posts with this label."),
    click.option("--since", metavar="YYYY-MM-DD", help="Only posts dated this day or later."),
    click.option("--until", metavar="YYYY-MM-DD", help="Only posts dated this day or earlier."),
    click.option("--language", help="Only posts in this language, such as es."),
    click.option("--platform", help="Only posts from this platform."),
    click.option(
        "--field", metavar="NAME=VALUE", multiple=True, help="Only posts with this value in a field."
    ),
    click.option("--import-id", type=int, help="Only posts that this import added."),
    click.option("--round", type=int, help="Only posts drawn in this round."),
    click.option("--batch", type=int, help="Only posts in this batch."),
    click.option("--note", is_flag=True, help="Only posts on which an expert left a note."),
    click.option("--min-score", type=float, help="Only posts that the model scores this high, from 0 to 1."),
    click.option("--max-score", type=float, help="Only posts that the model scores this low."),
)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes them as `**options`, and passes those to `take_filter`."""
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def take_filter(study: Study, options: dict[str, Any]) -> PostFilter:
    """Removes the filter's options, and leaves the command's own."""
    given = {name: options.pop(name) for name in list(options) if is_filter_option(name)}
    for pair in options.pop("field"):
        name, _, value = pair.partition("=")
        if not value or FIELD_PREFIX + name in given:
            raise Refused("Give each --field once, with its value, as in --field place=north.")
        given[FIELD_PREFIX + name] = value
    return checked_filter(study, given)
