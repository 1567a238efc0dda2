"""Model-written sentences, as rows to learn from."""

import random
import tomllib
from pathlib import Path

import pandas as pd

from modeling.features.build.corpus import prepared
from modeling.features.dictionary import without_accents
from modeling.features.readers import is_taught

_DATA = Path(__file__).with_name("data")
_RECIPES = Path(__file__).parents[2] / "recipes" / "data"
_COUNTEREXAMPLES = {"en": _RECIPES / "counterexamples.csv", "es": _RECIPES / "counterexamples_es.csv"}
_PASSES = 4
_FILLINGS = 24
_LONGEST_CLAIM = 80


def example_rows(examples: tuple[str, ...]) -> pd.DataFrame:
    return prepared(pd.DataFrame({"text": examples})).assign(target=1.0, held_out=False, passes=_PASSES)


def written_sentences(language: str) -> pd.DataFrame:
    """Each has a `kind`, and a `target` of 1 if it is hostile."""
    counterexamples = prepared(pd.read_csv(_COUNTEREXAMPLES[language]), language)
    counterexamples["held_out"] = ~counterexamples["text"].map(is_taught)
    replies = prepared(pd.read_csv(_DATA / f"replies_{language}.csv"), language).assign(held_out=False)
    rows = pd.concat([counterexamples, replies], ignore_index=True)
    return rows.assign(target=(rows["label"] == "xenophobic").astype(float))


def stance_rows(language: str) -> pd.DataFrame:
    sentences = written_sentences(language).assign(passes=_PASSES / 2)
    # As people type in a hurry.
    careless = sentences.assign(plain=sentences["plain"].str.lower().str.rstrip(".").map(without_accents))
    hostile = sentences.query("target == 1 and not held_out")["plain"]
    claims = hostile[hostile.str.len() <= _LONGEST_CLAIM].str.rstrip(".").tolist()
    rows = pd.concat([sentences, careless, _framed(language, claims)])
    return rows.groupby("plain", as_index=False).agg(
        {"target": "first", "held_out": "max", "kind": "first", "passes": "sum"}
    )


def _framed(language: str, claims: list[str]) -> pd.DataFrame:
    frames = tomllib.loads((_DATA / f"frames_{language}.toml").read_text(encoding="utf-8"))
    sides = [frames.pop("harmless"), frames.pop("hostile")]
    words = frames | {"claim": claims}
    choose = random.Random(0).choice
    rows = []
    for target, side in enumerate(sides):
        for frame in side * _FILLINGS:
            text = frame.format(**{slot: choose(options) for slot, options in words.items()})
            rows.append((text[0].upper() + text[1:] + choose(["", "."]), float(target)))
    return prepared(pd.DataFrame(rows, columns=["text", "target"]), language).assign(held_out=False, passes=1)
