"""Labelled data sets with their features, for the benchmarks of the model."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.features import PostFeatures, extract
from modeling.features.readers import ENGLISH
from modeling.recipes import Model, Settings, fit


@dataclass(frozen=True, eq=False)
class Labelled:
    texts: list[str]
    features: list[PostFeatures]
    y: np.ndarray

    def take(self, rows: np.ndarray) -> Labelled:
        return Labelled([self.texts[row] for row in rows], [self.features[row] for row in rows], self.y[rows])

    def fit(self, settings: Settings, unlabelled: Sequence[PostFeatures] = ()) -> Model:
        return fit(self.features, self.y, settings, texts=self.texts, unlabelled=unlabelled)


def data_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds exd.csv")
    return parser


def data_folder(description: str) -> Path:
    return data_parser(description).parse_args().data


def read_labelled(path: Path, reader: str) -> Labelled:
    table = pd.read_csv(path, keep_default_na=False)
    texts = table["text"].tolist()
    return Labelled(texts, extract(texts, reader), table["label"].to_numpy())


def read_exd(folder: Path, reader: str = ENGLISH) -> Labelled:
    return read_labelled(folder / "exd.csv", reader)


def flagged(model: Model, posts: Sequence[PostFeatures]) -> np.ndarray:
    """A post that gets no opinion counts as not flagged."""
    return (model.margins(posts) > 0) & np.array([not post.unusable for post in posts])


def print_target(name: str, figure: str, target: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'}  {name}: {figure} (target: {target})", flush=True)


def at_least(name: str, value: float, target: float, form: str = ".3f") -> None:
    print_target(name, format(value, form), f"at least {target:{form}}", value >= target)


def at_most(name: str, value: float, target: float, form: str = ".3f") -> None:
    print_target(name, format(value, form), f"at most {target:{form}}", value <= target)
