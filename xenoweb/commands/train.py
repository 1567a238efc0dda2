import json

import click

from modeling.recipes import RECIPES
from modeling.site.models import Version
from modeling.site.serializers import VersionDetailSerializer
from modeling.site.training import request_training
from xenoweb.commands import find_study, finish, study_option


@click.command("train")
@study_option
@click.option("--recipe", type=click.Choice(list(RECIPES)), help="By default, the study's own.")
@click.option("--json", "as_json", is_flag=True, help="Print the version as JSON.")
def command(study_name: str, recipe: str | None, as_json: bool) -> None:
    """Train a model on the study's labels, and make it the active one."""
    study = find_study(study_name)
    result = finish(request_training(study=study, by=None, recipe=recipe)).result or {}
    click.echo(result["summary"], err=as_json)
    if "warning" in result:
        click.echo(result["warning"], err=True)
    if as_json:
        version = Version.objects.of(study).get(number=result["version"])
        click.echo(json.dumps(VersionDetailSerializer(version).data))
