"""The items that patterns are made of: their levels, their keys and how they read. Standard library only."""

import hashlib
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from modeling.features.names import FEATURES

# The same three fields as modeling.patterns.Item.
Condition = tuple[str, str, Any]

THEME_PREFIX = "theme: "
PRESENT = 0.5

# Fixed levels keep a pattern the same from one version to the next, and give each a word.
THEME_LEVELS = {
    0.18: "faintly ",
    0.3: "possibly ",
    0.45: "probably ",
    0.6: "",
    0.8: "clearly ",
    1.0: "very clearly ",
    1.25: "unmistakably ",
}
# Below this, only a theme with several kinds of example still means its name.
LOWEST_NARROW_LEVEL = 0.3
SCORE_LEVELS = {0.2: "at least a little ", 0.5: "", 0.8: "very "}
ABSENT_LEVEL = 0.1

_SOUNDS = {
    "negative": "negative",
    "positive": "positive",
    "bored": "bored",
    "sad": "sad",
    "happy": "happy",
    "excited": "excited",
    "joy": "joyful",
    "disgust": "disgusted",
    "anger": "angry",
    "news": "news-like",
    "spam": "spam-like",
    "marketing": "promotional",
    "feedback": "review-like",
    "complaint": "dissatisfied",
    "appreciation": "appreciative",
    "abusive": "insulting",
    "hate-speech": "hostile to a group",
}

# The INTER items of the compact recipe. Counts are left out: that a post has a hashtag or two adjectives
# says nothing of its attitude, and would be held against friendly posts.
INTER_WORDINGS: dict[Condition, str] = {
    **{
        (name, ">", level): f"sounds {degree}{adjective}"
        for name, adjective in _SOUNDS.items()
        for level, degree in SCORE_LEVELS.items()
    },
    **{
        (name, "<=", ABSENT_LEVEL): f"does not sound {_SOUNDS[name]}"
        for name in ("negative", "anger", "abusive", "hate-speech")
    },
    ("URLs", ">", PRESENT): "has a link",
    ("URLs", "<=", PRESENT): "has no link",
}

_MEASURES = {
    "agreement": "consistency of tone",
    "score tag": "overall tone",
    "neither": "inoffensiveness",
    "ADJ": "adjectives",
    "AUX": "helping verbs",
    "NUM": "numbers",
    "PROPN": "names",
    "ALPHAS": "main words",
    "HASHTAGS": "hashtags",
}


@cache
def shipped_themes() -> dict[str, dict[str, Any]]:
    """By name: how the theme `reads`, and the `kinds` of counterexample that define it."""
    themes = tomllib.loads((Path(__file__).with_name("data") / "themes.toml").read_text(encoding="utf-8"))
    return {name: {"kinds": [name], **theme} for name, theme in themes.items()}


def theme_levels(name: str) -> list[float]:
    is_broad = name in shipped_themes() and len(shipped_themes()[name]["kinds"]) > 1
    return [level for level in THEME_LEVELS if is_broad or level >= LOWEST_NARROW_LEVEL]


def is_phrase(column: str) -> bool:
    return column.startswith('"')


def technical(condition: Condition) -> str:
    column, operator, value = condition
    if is_phrase(column):
        return f"{column} is {'present' if operator == '>' else 'absent'}"
    return f"{column} {'>' if operator == '>' else '≤'} {value:.6g}"


def sentence(conditions: Sequence[Condition], wordings: Mapping[str, str]) -> str:
    """A pattern in plain words. `wordings` says, by column, how phrases are usually written."""
    ordered = sorted(conditions, key=lambda item: (not is_phrase(item[0]), item[0] in FEATURES))
    *others, last = (_clause(condition, wordings) for condition in ordered)
    return f"{', '.join(others)} and {last}" if others else last


def _clause(condition: Condition, wordings: Mapping[str, str]) -> str:
    column, operator, value = condition
    if is_phrase(column):
        return f"{'says' if operator == '>' else 'does not say'} “{wordings.get(column, column[1:-1])}”"
    if column.startswith(THEME_PREFIX):
        name = column.removeprefix(THEME_PREFIX)
        theme = shipped_themes().get(name, {"reads": f"touches on “{name}”"})
        return THEME_LEVELS[value] + theme["reads"]
    if condition in INTER_WORDINGS:
        return INTER_WORDINGS[condition]
    # Only the paper's recipe cuts at other values, and words cannot tell thousands of cuts apart.
    measure = _MEASURES.get(column, column)
    if FEATURES[column].kind == "count":
        return f"has {'more than' if operator == '>' else 'at most'} {int(value)} {measure}"
    return f"scores {'above' if operator == '>' else 'at most'} {value:.4g} for {measure}"


def family(conditions: Iterable[Condition]) -> str:
    """What patterns share when only their thresholds differ. A ban covers the family."""
    return _digest({f"{column} {operator}" for column, operator, _ in conditions})


def pattern_key(conditions: Sequence[Condition]) -> str:
    return f"{family(conditions)}-{_digest(map(technical, conditions))}"


def family_in(key: str) -> str:
    return key.partition("-")[0]


def banned_families(keys: Iterable[str]) -> set[str]:
    return set(map(family_in, keys))


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:12]
