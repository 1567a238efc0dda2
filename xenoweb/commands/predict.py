import json
from pathlib import Path
from typing import Any

import click

from annotation.importing.options import ENCODINGS, Options
from annotation.importing.reading import read_records
from modeling.site import judging
from modeling.site.predicting import predicted_lines
from modeling.site.versions import chosen_version
from xenoweb.commands import find_study, finish, study_option
from xenoweb.commands.output import check_destination, output_option, write_output


@click.command("predict")
@click.argument("file", type=click.Path(path_type=Path))
@study_option
@click.option("--text-column", default="", metavar="NAME", help="The column with the posts' text.")
@click.option("--id-column", default="", metavar="NAME", help="The column with the posts' ids.")
@click.option("--sheet", default="", metavar="NAME", help="The workbook's sheet.")
@click.option("--encoding", type=click.Choice(list(ENCODINGS)), help="The file's character set.")
@click.option("--no-header", is_flag=True, help='The first row is a post. Columns are "column 1" and so on.')
@click.option("--plain-quotes", is_flag=True, help="Quotation marks are part of the text.")
@click.option("--version", "number", type=click.IntRange(1, 10**9), help="By default, the active one.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["jsonl", "csv", "exact-csv"]),
    help="CSV keeps the file's own columns. By default csv if the output is named so, or else jsonl.",
)
@output_option
def command(
    file: Path, study_name: str, number: int | None, kind: str | None, output: Path, **choices: Any
) -> None:
    """Give a model's opinion on each row of a file. The posts do not join the study."""
    check_destination(output, binary=False)
    version = chosen_version(find_study(study_name), number)
    choices = {name: value for name, value in choices.items() if value}
    if (kind or ("csv" if output.suffix.lower() == ".csv" else "jsonl")) == "jsonl":
        lines = predicted_lines(version, read_records(file, file.name, Options(every_row=True, **choices)))
        write_output(output, (f"{json.dumps(line)}\n".encode() for line in lines))
        return
    judged = judging.request_opinions(version=version, by=None, path=file, name=file.name, **choices)
    assert judged.job
    try:
        judged.job = finish(judged.job)
        write_output(output, judging.judged_download(judged, reader=None, exact=kind == "exact-csv").blocks)
    finally:
        judging.discard(judged)
