"""Model-written sentences, as rows to learn from."""

import random
import re
import tomllib
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.features.build.corpus import prepared
from modeling.features.dictionary import without_accents
from modeling.features.readers import is_taught

_DATA = Path(__file__).with_name("data")
_RECIPES = Path(__file__).parents[2] / "recipes" / "data"
_COUNTEREXAMPLES = {"en": _RECIPES / "counterexamples.csv", "es": _RECIPES / "counterexamples_es.csv"}
_PASSES = 4
_SIDES = ("harmless", "hostile")
_SLOT = re.compile(r"\{(\w+)\}")
_FILLINGS = 14  # of a frame, for each of its slots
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


def slot_words(language: str) -> dict[str, list[str]]:
    """What may fill each of the frames' slots."""
    return {slot: words for slot, words in _frames(language).items() if slot not in _SIDES}


@cache
def _frames(language: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"frames_{language}.toml").read_text(encoding="utf-8"))


def _framed(language: str, claims: list[str]) -> pd.DataFrame:
    words = slot_words(language) | {"claim": claims}
    choose = random.Random(0).choice
    rows = []
    for target, side in enumerate(_SIDES):
        for kind, frames in _frames(language)[side].items():
            repeats = (repeat(one, _FILLINGS * max(one.count("{"), 1)) for one in frames)
            for frame in chain.from_iterable(repeats):
                text = _SLOT.sub(lambda slot: choose(words[slot[1]]), frame)
                rows.append((text[0].upper() + text[1:] + choose(["", "."]), float(target), kind))
    table = pd.DataFrame(rows, columns=["text", "target", "kind"])
    table["kind"] = table["kind"].mask(table["kind"] == "other")
    # A frame without a slot gives the same text each time.
    passes = table.groupby("text")["text"].transform("size").clip(upper=_PASSES / 2)
    return prepared(table.assign(passes=passes), language).assign(held_out=False)
