import json
from collections.abc import Iterator

import click

from annotation.agreement.groups import Figures
from annotation.agreement.report import Agreement, agreement_of
from annotation.words import counted
from xenoweb.commands import find_study, study_option

COLUMNS = ("alpha", "fleiss", "cohen", "ac1", "observed", "prevalence")


@click.command("agreement")
@study_option
@click.option("--question", default="", metavar="NAME", help="A question of the codebook, not the label.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(study_name: str, question: str, as_json: bool) -> None:
    """Print how far the raters agree."""
    agreement = agreement_of(find_study(study_name), question)
    if as_json:
        click.echo(json.dumps(agreement.as_dict()))
        return
    click.echo(agreement.sentence)
    if agreement.posts:
        click.echo("\n" + table_of(agreement))
        click.echo("\n" + "\n".join(details_of(agreement)))


def details_of(agreement: Agreement) -> Iterator[str]:
    for option in agreement.options:
        alpha = "undefined" if option.alpha is None else f"{option.alpha:.3f}"
        within = " ({:.2f} to {:.2f})".format(*option.alpha_interval) if option.alpha_interval else ""
        yield f"“{option.option}”: {option.share:.1%} of answers, alpha {alpha}{within}"
    for confusion in agreement.confusions:
        yield f"Confused on {counted(confusion.posts, 'post')}: “{confusion.first}” and “{confusion.second}”"
    for rate in [*agreement.group_rates, *agreement.rater_rates]:
        shares = (
            f"{one.option} {one.share:.1%} ({one.interval[0]:.1%} to {one.interval[1]:.1%})"
            for one in rate.shares
        )
        yield f"{rate.name}, on {counted(rate.posts, 'post')}: {'; '.join(shares)}"
    if agreement.group_sentence:
        yield agreement.group_sentence


def table_of(agreement: Agreement) -> str:
    rows: list[tuple[str, Figures]] = [("Everyone", agreement)]
    rows += [(row.title, row) for row in [*agreement.groups, *agreement.pairs]]
    rows += [(f"Calibration round {row.number}", row) for row in agreement.rounds]
    width = max(len(title) for title, _ in rows)
    lines = [" " * width + "".join(f"{name:>11}" for name in ("posts", *COLUMNS))]
    for title, figures in rows:
        values = [getattr(figures, name, None) for name in COLUMNS]
        cells = [f"{figures.posts:,}", *("-" if value is None else f"{value:.3f}" for value in values)]
        lines.append(title.ljust(width) + "".join(f"{cell:>11}" for cell in cells))
    return "\n".join(lines)
