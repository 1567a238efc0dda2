import json
from pathlib import Path
from typing import Any

import click

from annotation.errors import Refused
from annotation.findings import wording
from annotation.findings.asking import AskedForm
from annotation.findings.estimates import Estimate
from annotation.findings.evidence import Evidence
from annotation.findings.report import report_of
from annotation.findings.results import Findings
from xenoweb.commands import find_study, study_option
from xenoweb.commands.filtering import filter_options, take_filter
from xenoweb.commands.output import check_destination, write_output


@click.command("findings")
@study_option
@click.option(
    "--by", metavar="FIELD|week|month", help="Also for each value of a field, platform or language."
)
@click.option(
    "--event", metavar="YYYY-MM-DD", help="Compare the posts before this day with those from it on."
)
@click.option("--compare", nargs=2, metavar="ONE OTHER", help="Compare two of the groups of --by.")
@click.option("--question", metavar="NAME", help="Add the share of each option of this question.")
@click.option("--option", metavar="NAME", help="With --question: measure this answer throughout.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write the report, as HTML.")
@click.option("--with-text", is_flag=True, help="Put example posts into the report.")
@filter_options
def command(study_name: str, as_json: bool, report: Path | None, with_text: bool, **options: Any) -> None:
    """Estimate how many of a study's posts are xenophobic."""
    study = find_study(study_name)
    if with_text and not report:
        raise Refused("--with-text needs --report.")
    post_filter = take_filter(study, options)
    options["first"], options["second"] = options.pop("compare") or (None, None)
    asked, evidence = AskedForm(options, study).asked(post_filter), Evidence(study)
    if report:
        check_destination(report, binary=False)
        write_output(
            report, [report_of(Findings(evidence, asked).with_defaults(), with_text=with_text).encode()]
        )
    findings = Findings(evidence, asked)
    click.echo(json.dumps(findings.as_dict()) if as_json else in_words(findings))


def in_words(findings: Findings) -> str:
    parts = [findings.sentence, *findings.notes]
    if findings.whole.share is None and findings.whole.posts and not findings.only_counts:
        parts.append("Draw a measuring round with the command `sample`, label it, and import the labels.")
    parts.append(table_of([(group.name, group.estimate) for group in findings.groups]))
    parts += [comparison.sentence for comparison in findings.comparisons]
    parts.append(table_of([(share.option.name, share.estimate) for share in findings.options]))
    return "\n\n".join(filter(None, [*parts, wording.WHAT_IT_IS_OF]))


def table_of(rows: list[tuple[str, Estimate]]) -> str:
    width = max((len(name) for name, _ in rows), default=0)
    return "\n".join(
        f"{name:<{width}}  {found.posts:>9,} posts  {wording.in_brief(found)}"
        + f"; {found.uncovered:,} more not covered" * bool(found.uncovered and found.share is not None)
        for name, found in rows
    )
