import json
from pathlib import Path

import click

from annotation.importing.reading import Options, read_records
from modeling.site.predicting import predicted_lines
from xenoweb.commands import find_study, study_option


@click.command("predict")
@click.argument("file", type=click.Path(path_type=Path))
@study_option
@click.option("--text-column", default="", metavar="NAME", help="The column with the posts' text.")
@click.option("--id-column", default="", metavar="NAME", help="The column with the posts' ids.")
@click.option("--sheet", default="", metavar="NAME", help="The workbook's sheet.")
def command(file: Path, study_name: str, text_column: str, id_column: str, sheet: str) -> None:
    """Print the active model's opinion on each row of a file, as JSON Lines. Stores nothing."""
    options = Options(every_row=True, text_column=text_column, id_column=id_column, sheet=sheet)
    for line in predicted_lines(find_study(study_name), read_records(file, file.name, options)):
        click.echo(json.dumps(line))
