"""The built-in themes. Standard library only."""

from dataclasses import dataclass
from typing import Literal

# A hostile theme can only vote for xenophobia, and a harmless one only against. A subject never votes alone.
Role = Literal["hostile", "harmless", "subject"]


def gettext_noop(message: str) -> str:
    """Marks a message for the site's translation catalogue."""
    return message


@dataclass(frozen=True)
class Theme:
    reads: str
    role: Role
    # Its examples are the counterexamples of these kinds.
    kinds: tuple[str, ...]


_HOSTILE = {
    "criminalisation": gettext_noop("portrays people as criminals"),
    "terrorism": gettext_noop("portrays people as terrorists or a danger"),
    "economic threat": gettext_noop("resents who gets jobs, money or services"),
    "cultural threat": gettext_noop("fears for a culture or way of life"),
    "invasion": gettext_noop("speaks of an invasion or takeover"),
    "disease": gettext_noop("speaks of people spreading disease"),
    "disloyalty": gettext_noop("speaks of enemies within or betrayal"),
    "blaming a nation": gettext_noop("blames a nation or its people"),
    "calls to expel": gettext_noop("calls for people to be expelled"),
    "not belonging": gettext_noop("tells people they do not belong"),
    "closing the door": gettext_noop("wants people kept out"),
    "unequal rights": gettext_noop("would deny people equal treatment"),
    "violence": gettext_noop("wishes harm on people"),
    "dehumanisation": gettext_noop("likens people to animals or filth"),
    "contempt": gettext_noop("shows contempt for a group"),
    "stereotypes": gettext_noop("stereotypes a nationality"),
}
_HARMLESS = {
    "solidarity": gettext_noop("shows solidarity"),
    "admiration": gettext_noop("speaks well of a people"),
    "contributions": gettext_noop("praises what people contribute"),
    "hardship": gettext_noop("speaks of people's hardship"),
    "counter-speech": gettext_noop("speaks out against prejudice"),
    "correcting myths": gettext_noop("disputes a claim about newcomers"),
    "reported abuse": gettext_noop("reports what someone else said or did"),
    "reporting": gettext_noop("reports news"),
    "policy and facts": gettext_noop("discusses rules or facts of migration"),
    "own story": gettext_noop("tells the writer's own story"),
    "neighbours and friends": gettext_noop("speaks of neighbours, friends or colleagues"),
    "food and travel": gettext_noop("speaks of food, travel or culture"),
    "everyday life": gettext_noop("speaks of everyday life"),
    "sport": gettext_noop("speaks of sport"),
    "party politics": gettext_noop("speaks of politicians and government"),
    "personal anger": gettext_noop("vents a personal annoyance"),
}

THEMES = {
    **{kind: Theme(reads, "hostile", (kind,)) for kind, reads in _HOSTILE.items()},
    **{kind: Theme(reads, "harmless", (kind,)) for kind, reads in _HARMLESS.items()},
    "against outsiders": Theme(
        gettext_noop("speaks against outsiders or another group"), "hostile", tuple(_HOSTILE)
    ),
    "threat": Theme(
        gettext_noop("portrays a group as a threat"),
        "hostile",
        (
            "criminalisation",
            "terrorism",
            "economic threat",
            "cultural threat",
            "invasion",
            "disease",
            "disloyalty",
            "blaming a nation",
        ),
    ),
    "exclusion": Theme(
        gettext_noop("wants outsiders excluded"),
        "hostile",
        ("calls to expel", "not belonging", "closing the door", "unequal rights", "violence"),
    ),
    "derogation": Theme(
        gettext_noop("demeans a group"), "hostile", ("dehumanisation", "contempt", "stereotypes")
    ),
    "sympathy": Theme(
        gettext_noop("speaks warmly of a people"),
        "harmless",
        ("solidarity", "admiration", "contributions", "hardship"),
    ),
    "talk about prejudice": Theme(
        gettext_noop("describes or rejects prejudice"),
        "harmless",
        ("counter-speech", "correcting myths", "reported abuse"),
    ),
    "information": Theme(
        gettext_noop("gives or asks for information"), "harmless", ("reporting", "policy and facts")
    ),
    "personal life": Theme(
        gettext_noop("speaks of personal life"),
        "harmless",
        ("own story", "neighbours and friends", "food and travel"),
    ),
    "newcomers": Theme(
        gettext_noop("speaks of migrants or of things foreign"),
        "subject",
        (
            *_HOSTILE,
            "solidarity",
            "admiration",
            "contributions",
            "hardship",
            "counter-speech",
            "correcting myths",
            "reported abuse",
            "reporting",
            "policy and facts",
            "own story",
            "neighbours and friends",
        ),
    ),
    "advocacy": Theme(
        gettext_noop("stands up for a group or against racism"),
        "harmless",
        ("solidarity", "admiration", "contributions", "hardship", "counter-speech", "correcting myths"),
    ),
    "matter-of-fact mention": Theme(
        gettext_noop("mentions a group or a country matter-of-factly"),
        "harmless",
        ("reporting", "policy and facts", "own story", "neighbours and friends"),
    ),
}
# What these say is true only of a post that has a word for a group, for migration or for racism.
ABOUT_GROUPS = {
    "newcomers",
    "advocacy",
    "sympathy",
    "matter-of-fact mention",
    "admiration",
    "contributions",
    "talk about prejudice",
    "counter-speech",
    "reported abuse",
    "correcting myths",
    "policy and facts",
    "blaming a nation",
    "stereotypes",
}


def role_of(name: str) -> Role | None:
    """None for a study's own theme, which may be anything."""
    return THEMES[name].role if name in THEMES else None
