"""The items that patterns are made of: their levels, their keys and how they read. Standard library only."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from modeling.features.names import FEATURES, STANCE
from modeling.recipes.theme_list import THEMES, gettext_noop

# The same three fields as modeling.patterns.Item.
Condition = tuple[str, str, Any]
# What a condition means, free of any language: a code, then its values.
Clause = list[Any]
Translate = Callable[[str], str]

THEME_PREFIX = "theme: "
PRESENT = 0.5

# Fixed levels keep a pattern the same from one version to the next, and give each a word. Below a half,
# “probably” would be false.
THEME_LEVELS = (0.5, 0.7, 0.9)
TONE_LEVELS = (0.5, 0.75, 0.9)
# The reader is sure of most posts' stance, so even a little doubt tells.
STANCE_LEVELS = (0.05, 0.5, 0.85)
_THEME_DEGREES = (gettext_noop("probably %(reads)s"), "%(reads)s", gettext_noop("clearly %(reads)s"))
_TONE_DEGREES = (
    gettext_noop("sounds at least a little %(tone)s"),
    gettext_noop("sounds %(tone)s"),
    gettext_noop("sounds very %(tone)s"),
)
_STANCE_DEGREES = (gettext_noop("may be %(tone)s"), *_TONE_DEGREES[1:])

# The scores that the compact recipe may use. Counts and links are left out: that a post has a hashtag or
# two adjectives says nothing of its attitude, and would be held against friendly posts.
HOSTILE_TONES = {
    STANCE: gettext_noop("hostile to a group"),
    "abusive": gettext_noop("insulting"),
    "anger": gettext_noop("angry"),
    "disgust": gettext_noop("disgusted"),
    "negative": gettext_noop("negative"),
}
HARMLESS_TONES = {
    "positive": gettext_noop("positive"),
    "joy": gettext_noop("joyful"),
    "sad": gettext_noop("sad"),
    "appreciation": gettext_noop("appreciative"),
    "news": gettext_noop("news-like"),
    "marketing": gettext_noop("promotional"),
}
TONES = HOSTILE_TONES | HARMLESS_TONES

# Only the paper's recipe measures these, at thousands of cuts that words cannot tell apart.
_MEASURES = {
    "negative": gettext_noop("negative tone"),
    "positive": gettext_noop("positive tone"),
    "agreement": gettext_noop("consistency of tone"),
    "score tag": gettext_noop("overall tone"),
    "bored": gettext_noop("boredom"),
    "sad": gettext_noop("sadness"),
    "happy": gettext_noop("happiness"),
    "excited": gettext_noop("excitement"),
    "joy": gettext_noop("joy"),
    "disgust": gettext_noop("disgust"),
    "anger": gettext_noop("anger"),
    "news": gettext_noop("news"),
    "spam": gettext_noop("spam"),
    "marketing": gettext_noop("marketing"),
    "feedback": gettext_noop("feedback"),
    "complaint": gettext_noop("complaint"),
    "appreciation": gettext_noop("appreciation"),
    "abusive": gettext_noop("abuse"),
    "hate-speech": gettext_noop("hate speech"),
    "neither": gettext_noop("inoffensiveness"),
    "ADJ": gettext_noop("adjectives"),
    "AUX": gettext_noop("helping verbs"),
    "NUM": gettext_noop("numbers"),
    "PROPN": gettext_noop("names"),
    "ALPHAS": gettext_noop("main words"),
    "HASHTAGS": gettext_noop("hashtags"),
    "URLs": gettext_noop("links"),
}
# A count is worded from 2 up, so that its noun is always plural.
_MEASURED = {
    "has": gettext_noop("has %(measure)s"),
    "has-no": gettext_noop("has no %(measure)s"),
    "at-least": gettext_noop("has at least %(number)s %(measure)s"),
    "fewer": gettext_noop("has fewer than %(number)s %(measure)s"),
    "above": gettext_noop("scores above %(number)s for %(measure)s"),
    "at-most": gettext_noop("scores at most %(number)s for %(measure)s"),
}
_QUOTED = {"says": gettext_noop("says “%(phrase)s”"), "lacks": gettext_noop("does not say “%(phrase)s”")}

# What became of something that an admin added, by the code in a report's `additions`.
OUTCOMES = {
    "used": "It is used in patterns.",
    "applied": "No pattern uses it.",
    "banned": "It was dropped, because it contains a banned phrase or its pattern is banned.",
    "no-words": "It was dropped, because it has no words that the model reads.",
    "unmatched": "It matches no labelled post.",
    "too-few": "It matches too few labelled posts to count as evidence.",
    "no-contrast": "The posts that it matches are about as often xenophobic as the others.",
    "redundant": "Other patterns already account for the posts that it matches.",
    "name-alone": "It names a group, a place or a person, so it cannot vote on its own.",
    "insult": "Its posts are mostly not xenophobic, but an insult never votes as an excuse.",
    "other-recipe": "The paper's recipe has no themes.",
}


def tone_levels(name: str) -> Sequence[float]:
    return STANCE_LEVELS if name == STANCE else TONE_LEVELS


def is_phrase(column: str) -> bool:
    return column.startswith('"')


def technical(condition: Condition) -> str:
    column, operator, value = condition
    if is_phrase(column):
        return f"{column} is {'present' if operator == '>' else 'absent'}"
    return f"{column} {'>' if operator == '>' else '≤'} {_plain_number(value, 6)}"


def clauses_of(conditions: Sequence[Condition], wordings: Mapping[str, str]) -> list[Clause]:
    """Phrases first, then themes, then tone. `wordings` says, by column, how phrases are usually written."""
    ordered = sorted(
        conditions, key=lambda item: (not is_phrase(item[0]), not item[0].startswith(THEME_PREFIX))
    )
    return [_clause(condition, wordings) for condition in ordered]


def _clause(condition: Condition, wordings: Mapping[str, str]) -> Clause:
    column, operator, value = condition
    is_above = operator == ">"
    if is_phrase(column):
        return ["says" if is_above else "lacks", wordings.get(column, column[1:-1])]
    if column.startswith(THEME_PREFIX):
        return ["theme", column.removeprefix(THEME_PREFIX), THEME_LEVELS.index(value)]
    if is_above and column in TONES and value in tone_levels(column):
        return ["sounds", column, tone_levels(column).index(value)]
    if column != "URLs" and FEATURES[column].kind != "count":
        return ["above" if is_above else "at-most", column, _plain_number(value, 4)]
    if value < 1:
        return ["has" if is_above else "has-no", column, 1]
    return ["at-least" if is_above else "fewer", column, int(value) + 1]


def sentence(clauses: Sequence[Clause], translate: Translate = str) -> str:
    """A pattern in plain words."""
    *others, last = (_worded(clause, translate) for clause in clauses)
    if not others:
        return last
    return translate(gettext_noop("%(first)s and %(last)s")) % {"first": ", ".join(others), "last": last}


def theme_reads(name: str, translate: Translate = str) -> str:
    if name in THEMES:
        return translate(THEMES[name].reads)
    return translate(gettext_noop("touches on “%(theme)s”")) % {"theme": name}


def _worded(clause: Clause, translate: Translate) -> str:
    code, name, *values = clause
    if code in _QUOTED:
        return translate(_QUOTED[code]) % {"phrase": name}
    if code == "theme":
        return translate(_THEME_DEGREES[values[0]]) % {"reads": theme_reads(name, translate)}
    if code == "sounds":
        degrees = _STANCE_DEGREES if name == STANCE else _TONE_DEGREES
        return translate(degrees[values[0]]) % {"tone": translate(TONES[name])}
    return translate(_MEASURED[code]) % {"measure": translate(_MEASURES[name]), "number": values[0]}


def _plain_number(value: float, digits: int) -> str:
    """0.00005, never 5e-05."""
    return format(Decimal(f"{value:.{digits}g}"), "f")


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
