"""Texts with one word changed, so that the reader hears the same stance whoever is spoken of."""

import random
import re

import pandas as pd

from modeling.features.build.written import slot_words

_OTHER_GROUPS = re.compile(
    r"\b(?:(?:black|gay|trans|white|disabled|jewish|muslim|asian) (?:people|men|women|folks)"
    r"|women|blacks|gays|lesbians|jews|muslims|asians|females|homosexuals)\b",
    re.IGNORECASE,
)
_PARTIES = re.compile(
    r"\b(?:liberals|conservatives|democrats|republicans|leftists|dems|libs)\b", re.IGNORECASE
)
_HOME_PLACES = re.compile(
    r"\b(?:California|New York|Texas|Florida|Chicago|(?:Las )?Vegas|Los Angeles|Toronto|London|Miami|Boston"
    r"|Atlanta|Nashville|Seattle|Hawaii|Paris|NYC|Disney(?:land)?|Canada|Australia|England|Europe)\b"
)
_BEFORE_A_NOUN = re.compile(
    r"(?:(?<=\bmy )|(?<=\bthe )|(?<=\bthis )|(?<=\bthat )|(?<=\bthese )|(?<=\bsome )|(?<=\bour ))"
    r"(?=(?:friend|famil|girl|guy|boy|kid|lad|m[ae]n\b|wom[ae]n|people|mom|dad|wife|husband|sister|brother|team"
    r"|player|fan|food|dinner|lunch|movie|film|song|music|show|game|class|teacher|government|news|compan))",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[^\W\d]{5,}")
_LOOK_ALIKES = str.maketrans("aeio", "4310")


def with_outsiders(table: pd.DataFrame) -> pd.DataFrame:
    """Little of the hate data is about migrants, but what is said of other groups is said of them too."""
    return _swapped(table, _OTHER_GROUPS, slot_words("en")["group"])


def insults_to_outsiders(insults: pd.DataFrame) -> pd.DataFrame:
    """Tweets that abuse a party, which is no hostility to a group until a people takes the party's place."""
    return _swapped(insults, _PARTIES, slot_words("en")["group"]).assign(target=1.0)


def set_abroad(calm: pd.DataFrame, count: int) -> pd.DataFrame:
    """Everyday posts with a foreign place or a nationality in them: `count` of each."""
    words = slot_words("en")
    places = _swapped(calm, _HOME_PLACES, words["country"])
    people = _swapped(calm, _BEFORE_A_NOUN, [f"{origin} " for origin in words["origin"]])
    return pd.concat([rows.sample(frac=1, random_state=0).head(count) for rows in (places, people)])


def mistyped(table: pd.DataFrame) -> pd.DataFrame:
    """One long word of each text is misspelt, as in a hurry or to get past a filter."""
    chance = random.Random(0)

    def mistype(text: str) -> str:
        word = chance.choice(_LONG_WORD.findall(text))
        place = chance.randrange(1, len(word) - 2)
        start, one, other, end = word[:place], word[place], word[place + 1], word[place + 2 :]
        slips = [start + other + one + end, start + other + end, word.translate(_LOOK_ALIKES)]
        return text.replace(word, chance.choice(slips), 1)

    rows = table[table["plain"].str.contains(_LONG_WORD)]
    return rows.assign(plain=rows["plain"].map(mistype), passes=1)


def _swapped(table: pd.DataFrame, old: re.Pattern[str], new: list[str]) -> pd.DataFrame:
    """A copy of each row that has a match. It is held out if its original is."""
    rows = table[table["plain"].str.contains(old)]
    choose = random.Random(0).choice
    return rows.assign(plain=[old.sub(choose(new), text) for text in rows["plain"]], passes=1)
