"""Tune a reader, write its weights, and print the ROC area of each score."""

from importlib.util import find_spec
from pathlib import Path

import click
import pandas as pd
from platformdirs import user_cache_path

from modeling.features.build.corpus import Corpus
from modeling.features.build.lessons import gather_lessons, score_tables
from modeling.features.build.measuring import measure, measure_on_human_labels, measure_stance
from modeling.features.dictionary import NEGATIONS
from modeling.features.reader import Reader
from modeling.features.readers import ENGLISH, MULTILINGUAL, READERS, WEIGHTS

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("reader", type=click.Choice(list(READERS)))
@click.option("--data", type=FOLDER, required=True, help="The folder of public data sets.")
@click.option("--cache", type=FOLDER, default=user_cache_path("xenoweb") / "build", help="For saved work.")
@click.option("--output", type=FOLDER, default=WEIGHTS)
def main(reader: str, data: Path, cache: Path, output: Path) -> None:
    if not all(map(find_spec, ["torch", "transformers", "onnx"])):
        raise click.ClickException('Building needs more packages: pip install ".[scorers]"')
    cache.mkdir(parents=True, exist_ok=True)
    try:
        _build(reader, Corpus(data), cache, output)
    except FileNotFoundError as error:
        raise click.ClickException(f"{error.filename} is missing.") from error


def _build(reader: str, corpus: Corpus, cache: Path, output: Path) -> None:
    import torch

    from modeling.features.build.encoder import Encoder
    from modeling.features.build.exporting import save_reader
    from modeling.features.build.negations import save_negations
    from modeling.features.build.network import PLANS, Network, fit_network
    from modeling.features.build.teacher import taught_labels

    plan, encoder = PLANS[reader], Encoder(reader, cache)
    taught = taught_labels(corpus, Encoder(ENGLISH, cache), cache)
    lessons = gather_lessons(score_tables(corpus, taught, plan.languages), plan.public_share)
    torch.manual_seed(0)
    network = Network(encoder, plan, lessons)
    fit_network(network, encoder, plan, lessons)
    saved = save_reader(reader, network, encoder, lessons, output / reader)
    if reader == MULTILINGUAL:
        save_negations(encoder, output / NEGATIONS.name)
    print_measures(saved, corpus, taught, plan.languages)


def print_measures(reader: Reader, corpus: Corpus, taught: pd.DataFrame, languages: list[str]) -> None:
    measures = [*measure_stance(reader, corpus, languages), *measure_on_human_labels(reader, corpus)]
    for name, rows in taught.query("held_out").groupby("score"):
        measures.append(measure(str(name), "teacher's labels, held out", rows, reader))
    click.echo(pd.DataFrame(measures).sort_values("score").to_string(index=False, float_format="%.3f"))


if __name__ == "__main__":
    main()
