import json
from pathlib import Path
from typing import Any

import click

from annotation.importing.options import ENCODINGS
from annotation.importing.reading import Options, read_records
from modeling.site.predicting import predicted_lines
from xenoweb.commands import find_study, study_option


@click.command("predict")
@click.argument("file", type=click.Path(path_type=Path))
@study_option
@click.option("--text-column", default="", metavar="NAME", help="The column with the posts' text.")
@click.option("--id-column", default="", metavar="NAME", help="The column with the posts' ids.")
@click.option("--sheet", default="", metavar="NAME", help="The workbook's sheet.")
@click.option("--encoding", type=click.Choice(list(ENCODINGS)), help="The file's character set.")
@click.option("--no-header", is_flag=True, help='The first row is a post. Columns are "column 1" and so on.')
@click.option("--plain-quotes", is_flag=True, help="Quotation marks are part of the text.")
def command(file: Path, study_name: str, **choices: Any) -> None:
    """Print the active model's opinion on each row of a file, as JSON Lines. Stores nothing."""
    options = Options(every_row=True, **{name: value for name, value in choices.items() if value})
    for line in predicted_lines(find_study(study_name), read_records(file, file.name, options)):
        click.echo(json.dumps(line))
