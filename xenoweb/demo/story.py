"""What the demo pretends about its posts: their dates and places, and how experts would code them."""

import csv
import re
from datetime import date, timedelta
from pathlib import Path
from random import Random

from annotation.codebook.book import NamedAnswers
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.models import XENOPHOBIC

POSTS = Path(__file__).with_name("posts.csv")
FIRST_DAY, EVENT, DAYS_EACH_SIDE = date(2024, 1, 1), date(2024, 4, 1), 91
STORY = (
    "Its dates and places are made up. An election campaign begins on 1 April 2024: "
    "under **Findings**, compare the posts before and after that day."
)
PLACES = ("north", "south", "capital")
# For the other posts and for the xenophobic ones.
CHANCE_AFTER_THE_EVENT = (0.45, 0.78)
PLACE_WEIGHTS = ((2, 3, 3), (5, 2, 2))

QUESTIONS = [
    question for name in ("kind", "intensity") for question in STARTER_QUESTIONS if question["name"] == name
]
WORDS_OF_KINDS = {
    "Crime or terrorism": r"crim|stolen|safe|suspect|unlocked|cheat",
    "Economic threat": r"job|work|tax|benefit|freeload|handout|penny|burden|hotel|rent|queues|trabajo",
    "Cultural threat": r"cultur|inva[sd]|language|english|way of life|swamp|flood|overrun|taking over|flag",
    "Disease": r"disease",
    "Not belonging": r"belong|guest|go back|from here|our(s| country back)\b|next door",
    "Exclusion": r"deport|send them|kick them|get out|illegals out|close ?the ?borders|don't want",
    "Contempt": r"lazy|scroung|jabber|trouble|gratitude|never trust|moaning|mugs|ruin",
    "Dehumanisation": r"dirt|flood|swamp|dump",
}
WORDS_OF_INTENSITIES = {
    "Extreme": r"them all|all of them|disease|never let",
    "Veiled": r"funny how|i suppose|these days|what that means|remember when|not against|personal|🙄",
    "Open": "",
}


def read_posts() -> dict[str, dict[str, str]]:
    """By id, each with its text, the label that it was written to have, a date and a place."""
    rng = Random(0)
    with POSTS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        hostile = row["label"] == XENOPHOBIC
        start = EVENT if rng.random() < CHANCE_AFTER_THE_EVENT[hostile] else FIRST_DAY
        row["date"] = f"{start + timedelta(days=rng.randrange(DAYS_EACH_SIDE))}T12:00:00Z"
        [row["place"]] = rng.choices(PLACES, PLACE_WEIGHTS[hostile])
    return {row["id"]: row for row in rows}


def answers_for(text: str, label: str) -> NamedAnswers:
    def found_in_text(words_of: dict[str, str]) -> list[str]:
        return [name for name, words in words_of.items() if re.search(words, text, re.IGNORECASE)]

    if label != XENOPHOBIC:
        return {}
    return {"kind": found_in_text(WORDS_OF_KINDS), "intensity": found_in_text(WORDS_OF_INTENSITIES)[0]}
