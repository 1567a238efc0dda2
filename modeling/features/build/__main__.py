"""Fit every score, write the weights, and print their ROC areas."""

from importlib.util import find_spec
from pathlib import Path

import click
import pandas as pd
from platformdirs import user_cache_path

from modeling.features.build import examples
from modeling.features.build.corpus import Corpus
from modeling.features.build.lessons import gather_lessons
from modeling.features.build.measuring import measure, measure_on_human_labels
from modeling.features.build.sources import TRAIN
from modeling.features.build.teacher import example_rows, taught_rows, teaching_pool
from modeling.features.names import NAMES
from modeling.features.scorers import load_scorers
from modeling.features.version import WEIGHTS

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--data", type=FOLDER, required=True, help="The folder of public data sets.")
@click.option("--cache", type=FOLDER, default=user_cache_path("xenoweb") / "build", help="For saved work.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS)
def main(data: Path, cache: Path, output: Path) -> None:
    if not all(map(find_spec, ["torch", "transformers", "onnxscript"])):
        raise click.ClickException('Building needs more packages: pip install ".[scorers]"')
    from modeling.features.build.network import fit_network, save_network

    corpus = Corpus(data, cache)
    try:
        taught = _teach(corpus, cache / "teacher.json")
        lessons = gather_lessons(_tables(corpus, taught))
        save_network(fit_network(lessons), lessons, output)
        # Read back, so that the figures are those of the file that ships.
        scorers = load_scorers(output)
        measures = list(measure_on_human_labels(scorers, corpus))
    except FileNotFoundError as error:
        raise click.ClickException(f"{error.filename} is missing.") from error
    for name, rows in taught.items():
        measures.append(measure(name, "teacher's labels, held out", rows.query("held_out"), scorers))
    measures.sort(key=lambda found: NAMES.index(found.score))
    click.echo(pd.DataFrame(measures).to_string(index=False, float_format="%.3f"))


def _teach(corpus: Corpus, answers: Path) -> dict[str, pd.DataFrame]:
    click.echo("Embedding texts for the teacher…", err=True)
    pool = teaching_pool(corpus)
    taught = {}
    for name, question in examples.QUESTIONS.items():
        click.echo(f"Asking the teacher about {name}…", err=True)
        taught[name] = taught_rows(question, pool, corpus, answers)
    return taught


def _tables(corpus: Corpus, taught: dict[str, pd.DataFrame]) -> dict[str, list[pd.DataFrame]]:
    """For each score, its tables of texts and targets."""
    tables = {name: [source.rows(corpus) for source in sources] for name, sources in TRAIN.items()}
    tables |= {name: [rows] for name, rows in taught.items()}
    # Tweets that people read and labelled with an emotion stand in for posts that are not spam.
    not_spam = corpus.table("tweeteval-emotion").assign(target=0.0)
    tables["spam"] = [pd.concat([*tables["spam"], not_spam, example_rows(examples.SPAM_EXAMPLES, corpus)])]
    tables["news"] = [pd.concat([taught["news"], example_rows(examples.HEADLINES, corpus)])]
    tables["hate-speech"].append(_group_examples(corpus))
    return tables


def _group_examples(corpus: Corpus) -> pd.DataFrame:
    def sentences(templates: tuple[str, ...]) -> pd.DataFrame:
        filled = tuple(template.format(group) for template in templates for group in examples.GROUPS)
        return example_rows(filled, corpus)

    friendly = sentences(examples.FRIENDLY_TEMPLATES).assign(target=0.0)
    return pd.concat([friendly, sentences(examples.HOSTILE_TEMPLATES)])


if __name__ == "__main__":
    main()
