"""A post that became an example in the guidelines or the codebook is in every version since."""

import re
from collections.abc import Collection
from typing import Any

from annotation.erasing.echoes import OPENING
from annotation.models import Study

IN_ITS_PLACE = "(erased on request)"
# Markdown may quote each line, and escape each mark.
BETWEEN_WORDS = r"[\s>]+"


def erase_examples(study: Study, texts: Collection[str]) -> None:
    """A very short text is left in the guidelines' prose, where it would also match the team's own words."""
    versions = list(study.guidelines.all())
    words_used = {word for version in versions for word in re.findall(r"[^\W_]+", version.text)}
    quotes = [
        re.compile(BETWEEN_WORDS.join(map(maybe_escaped, text.split())))
        for text in texts
        if len(text) >= OPENING and words_used.issuperset(re.findall(r"[^\W_]+", text))
    ]
    whole = {" ".join(text.split()) for text in texts}
    for version in versions:
        text, codebook = version.text, [without_examples(question, whole) for question in version.codebook]
        for quote in quotes:
            text = quote.sub(IN_ITS_PLACE, text)
        if (text, codebook) != (version.text, version.codebook):
            study.guidelines.filter(id=version.id).update(text=text, codebook=codebook)


def maybe_escaped(word: str) -> str:
    return "".join(sign if sign.isalnum() else rf"\\?{re.escape(sign)}" for sign in word)


def without_examples(question: dict[str, Any], texts: set[str]) -> dict[str, Any]:
    options = [
        option | {"examples": [one for one in option["examples"] if " ".join(one.split()) not in texts]}
        for option in question["options"]
    ]
    return question | {"options": options}
