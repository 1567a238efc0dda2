"""The EXD data set with its features, for the benchmarks of the model."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.features import PostFeatures, extract
from modeling.recipes import Model, Settings, fit


@dataclass(frozen=True, eq=False)
class Labelled:
    texts: list[str]
    features: list[PostFeatures]
    y: np.ndarray

    def take(self, rows: np.ndarray) -> "Labelled":
        return Labelled([self.texts[row] for row in rows], [self.features[row] for row in rows], self.y[rows])

    def fit(self, settings: Settings) -> Model:
        return fit(self.features, self.y, settings, texts=self.texts)


def data_folder(description: str) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds exd.csv")
    return parser.parse_args().data


def read_exd(folder: Path) -> Labelled:
    table = pd.read_csv(folder / "exd.csv", keep_default_na=False)
    texts = table["text"].tolist()
    return Labelled(texts, extract(texts), table["label"].to_numpy())


def print_target(name: str, figure: str, target: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'}  {name}: {figure} (target: {target})", flush=True)
