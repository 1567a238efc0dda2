"""What became of each phrase and theme that an admin added, and of each ban. The codes are in `OUTCOMES`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from modeling.recipes.candidates import MIN_LABELLED, Counts
from modeling.recipes.columns import phrase_column
from modeling.recipes.compact import CompactRecipe
from modeling.recipes.material import Material
from modeling.recipes.model import Model
from modeling.recipes.paper import PaperRecipe
from modeling.recipes.vocabulary import THEME_LEVELS, THEME_PREFIX, banned_families, family

# A contrast that chance gives more often than this is no contrast.
_CHANCE = 0.05


def additions(model: Model, material: Material, recipe: CompactRecipe | PaperRecipe) -> list[dict[str, Any]]:
    return [*_phrases(model, material, recipe), *_themes(model, material)]


def _phrases(
    model: Model, material: Material, recipe: CompactRecipe | PaperRecipe
) -> Iterator[dict[str, Any]]:
    for kind, texts in (("phrase", model.settings.added_phrases), ("ban", model.settings.banned_phrases)):
        for text in texts:
            readings, matches, obstacle = recipe.trace(text)
            if not readings:
                obstacle = "no-words"
            elif kind == "ban":
                obstacle = "applied"
            yield _entry(
                kind, text, matches, material.y, _voters(model, set(map(phrase_column, readings))), obstacle
            )


def _themes(model: Model, material: Material) -> Iterator[dict[str, Any]]:
    added = [("theme", name) for name in model.settings.themes] + [
        ("option", name) for name in material.options
    ]
    shown = dict(zip(model.theme_names, THEME_LEVELS[0] < model.theme_scores(material.posts).T, strict=True))
    banned = banned_families(model.settings.banned_patterns)
    for kind, name in added:
        column = THEME_PREFIX + name
        obstacle = ""
        if model.settings.recipe == "paper":
            obstacle = "other-recipe"
        elif name not in shown:
            obstacle = "too-few"
        elif family([(column, ">", 0)]) in banned:
            obstacle = "banned"
        matches = shown.get(name, np.zeros(len(material.y), dtype=bool))
        yield _entry(kind, name, matches, material.y, _voters(model, {column}), obstacle)


def _voters(model: Model, columns: set[str]) -> list[int]:
    return [
        number
        for number, pattern in enumerate(model.patterns)
        if any(item.feature in columns for item in pattern.conditions)
    ]


def _entry(
    kind: str, name: str, matches: np.ndarray, y: np.ndarray, voters: list[int], obstacle: str
) -> dict[str, Any]:
    posts, xenophobic = int(matches.sum()), int(y[matches].sum())
    counts = Counts(np.array(posts), np.array(xenophobic), float(y.mean()))
    if voters:
        outcome = "used"
    elif obstacle and (posts >= MIN_LABELLED or obstacle not in ("name-alone", "insult")):
        outcome = obstacle
    elif posts < MIN_LABELLED:
        outcome = "too-few" if posts else "unmatched"
    else:
        outcome = "redundant" if min(counts.chance(1), counts.chance(-1)) < _CHANCE else "no-contrast"
    return {
        "kind": kind,
        "name": name,
        "outcome": outcome,
        "posts": posts,
        "xenophobic": xenophobic,
        "patterns": voters,
    }
