import os
import sys
from typing import Any

import click

from annotation.collecting import actions
from annotation.collecting.reads import posts_left
from annotation.collecting.terms import cost_of
from annotation.errors import Refused
from annotation.models import Collection
from xenoweb.commands import find_study, finish, study_option


@click.command()
@click.argument("name")
@study_option
@click.option("--source", type=click.Choice(Collection.Source.values), help="Needed for a new collection.")
@click.option("--server", help="The Mastodon server.")
@click.option("--keyword", "topical_keywords", multiple=True, help="Repeat it. The paper's, or Spanish ones.")
@click.option("--neutral", "neutral_keywords", multiple=True, help='Likewise. --neutral "" means none.')
@click.option("--neutral-percent", type=int, help="The neutral keywords' share of the cap; 20 by default.")
@click.option("--language", help='en by default; "" means any.')
@click.option("--country", help='On X, US by default; "" means any.')
@click.option("--cap", type=int, help="The most posts in one run; 2,000 by default.")
@click.option("--weekly/--once", default=None, help="Whether a running site repeats it every week.")
@click.option("--estimate", is_flag=True, help="Save the collection and print the cost, but fetch nothing.")
@click.option("--yes", is_flag=True, help="Accept the cost without being asked.")
def command(name: str, study_name: str, estimate: bool, yes: bool, **options: Any) -> None:
    """Create or change the collection NAME, and run it. X's token is read from XENOWEB_X_TOKEN."""
    study = find_study(study_name)
    values = {option: value for option, value in options.items() if value not in (None, ())}
    collection = study.collections.filter(name=name.strip()).first()
    if collection is None:
        if "source" not in values:
            raise Refused(f'There is no collection called "{name}". To create it, add --source.')
        collection = actions.like_the_paper(study, values["source"])
    # Not an option, which would show in the list of processes and in the shell's history.
    if collection.source == Collection.Source.X and (token := os.environ.get("XENOWEB_X_TOKEN")):
        values["token"] = token
    if values:
        actions.save_collection(collection=collection, by=None, name=name, **values)

    left = posts_left(collection)
    cost = cost_of(collection, left)
    click.echo(f"At most {left:,} posts, costing at most ${cost:,}.", err=not estimate)
    if estimate:
        return
    if cost and not yes:
        if not sys.stdin.isatty():
            raise Refused("Add --yes to accept that cost.")
        click.confirm("Start?", abort=True, err=True)
    result = finish(actions.start_collection(collection=collection, by=None)).result or {}
    click.echo(result["summary"])
