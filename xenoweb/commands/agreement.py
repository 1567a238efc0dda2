import json

import click

from annotation.agreement.groups import Figures
from annotation.agreement.report import Agreement, agreement_of
from xenoweb.commands import find_study, study_option

COLUMNS = ("alpha", "fleiss", "cohen", "ac1", "observed", "prevalence")


@click.command("agreement")
@study_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(study_name: str, as_json: bool) -> None:
    """Print how far the raters agree."""
    agreement = agreement_of(find_study(study_name))
    if as_json:
        click.echo(json.dumps(agreement.as_dict()))
        return
    click.echo(agreement.sentence)
    if agreement.alpha_interval:
        low, high = agreement.alpha_interval
        click.echo(f"The 95% interval of alpha is {low:.3f} to {high:.3f}.")
    if agreement.posts:
        click.echo("\n" + table_of(agreement))


def table_of(agreement: Agreement) -> str:
    rows: list[tuple[str, Figures]] = [("Everyone", agreement)]
    rows += [(row.title, row) for row in [*agreement.disciplines, *agreement.pairs]]
    rows += [(f"Calibration round {row.number}", row) for row in agreement.rounds]
    width = max(len(title) for title, _ in rows)
    lines = [" " * width + "".join(f"{name:>11}" for name in ("posts", *COLUMNS))]
    for title, figures in rows:
        values = [getattr(figures, name, None) for name in COLUMNS]
        cells = [f"{figures.posts:,}", *("-" if value is None else f"{value:.3f}" for value in values)]
        lines.append(title.ljust(width) + "".join(f"{cell:>11}" for cell in cells))
    return "\n".join(lines)
