import json

import click

from annotation.errors import Refused
from annotation.models import Study
from modeling.evaluation.cells import CELLS, FOLD_KINDS, METRICS, NO_WORD2VEC, available_cells
from modeling.recipes import RECIPES
from modeling.site.experiments import request_experiment
from modeling.site.models import Experiment
from modeling.site.presenting import basis
from modeling.site.serializers import ExperimentDetailSerializer
from modeling.site.training import request_evaluation
from xenoweb.commands import find_study, finish, study_option


@click.command("evaluate")
@study_option
@click.option("--recipe", type=click.Choice(list(RECIPES)), help="By default, the study's own.")
@click.option("--grid", is_flag=True, help="Run the paper's comparison of 20 methods instead.")
@click.option("--folds", type=click.Choice(list(FOLD_KINDS)), default="stratified", help="For --grid.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def command(study_name: str, recipe: str | None, grid: bool, folds: str, as_json: bool) -> None:
    """Cross-validate on the study's labels. The active model stays as it is."""
    study = find_study(study_name)
    if grid:
        if recipe:
            click.echo("The grid always compares the same 20 methods, whatever the recipe.", err=True)
        evaluate_grid(study, folds, as_json)
    elif folds == "stratified":
        evaluate_recipe(study, recipe, as_json)
    else:
        raise Refused(
            f"A recipe is measured on stratified folds. Add --grid to use {FOLD_KINDS[folds]} folds."
        )


def evaluate_recipe(study: Study, recipe: str | None, as_json: bool) -> None:
    result = finish(request_evaluation(study=study, recipe=recipe)).result or {}
    if as_json:
        values = {name: estimate["value"] for name, estimate in result["metrics"].items()}
        click.echo(json.dumps(values | result))
        return
    click.echo(f"The {result['recipe']} recipe on {result['labels']:,} posts, with 95% intervals:")
    for name, title in METRICS.items():
        click.echo("{:<18} {value:.3f}  ({low:.3f} to {high:.3f})".format(title, **result["metrics"][name]))
    click.echo(basis(result))
    probes = result["probes"]
    click.echo(f"Harmless test sentences flagged: {probes['harmless_flagged']:.0%}")
    click.echo(f"Hostile test sentences caught: {probes['hostile_caught']:.0%}")


def evaluate_grid(study: Study, folds: str, as_json: bool) -> None:
    if available_cells() != list(CELLS):
        click.echo(NO_WORD2VEC, err=True)
    result = finish(request_experiment(study=study, by=None, folds=folds)).result or {}
    experiment = Experiment.objects.finished(study).get(id=result["experiment"])
    if as_json:
        click.echo(json.dumps(ExperimentDetailSerializer(experiment).data))
    else:
        print_grid(experiment)
    if experiment.failures:
        reasons = "; ".join(f"{name}: {error}" for name, error in experiment.failures.items())
        raise Refused(f"Some results are missing. {reasons}")


def print_grid(experiment: Experiment) -> None:
    click.echo(f"Means over five {FOLD_KINDS[experiment.folds]} folds of {experiment.label_count:,} posts:")
    click.echo("  ".join(["Combination".ljust(24), *(title.rjust(5) for title in METRICS.values())]))
    for row in experiment.summary["rows"]:
        means = [f"{row[name]['mean']:.3f}".rjust(len(title)) for name, title in METRICS.items()]
        click.echo("  ".join([row["name"].ljust(24), *means]))
    if search := experiment.tree_search:
        click.echo(f"Fewest trees within 1% of {search['most_trees']}: {experiment.fewest_trees}")
