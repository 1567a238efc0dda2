"""What the label values in a file mean."""

import re
import unicodedata
from typing import Any

from annotation.errors import Refused
from annotation.importing.cells import as_text
from annotation.importing.columns import shortened
from annotation.importing.options import NONE
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Choice

UNSURE = Choice.UNSURE.value
# Words such as "positive" and "hate" are left to the admin: they could mean either, or something else.
USUAL_WORDS = {
    XENOPHOBIC: "1 true yes y xeno xenophobic xenophobia xenophobe xenófobo xenofobo sí si ja oui wahr vrai "
    "verdadero",
    NON_XENOPHOBIC: "0 false no n nein non falsch faux falso",
    UNSURE: "unsure notsure uncertain",
    NONE: "na n/a nan null skip skipped unlabelled unlabeled",
}
USUAL_MEANINGS = {word: meaning for meaning, words in USUAL_WORDS.items() for word in words.split()}
OPPOSITES = {XENOPHOBIC: NON_XENOPHOBIC, NON_XENOPHOBIC: XENOPHOBIC}
NEGATION = re.compile(r"not|non|no")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]\d+)?")
# Prodigy's raters reject a label that is put to them.
REJECTED = "not "


def label_value(cell: Any) -> str:
    """The label as the admin sees it in the preview."""
    if isinstance(cell, list):
        return " + ".join(as_text(item) for item in cell)
    return as_text(cell).strip()


def spelling(value: str) -> str:
    """The same for "Not xenophobic." and "not_xenophobic", and for "1" and "1.0"."""
    value = unicodedata.normalize("NFKC", value).casefold()
    if NUMBER.fullmatch(value):
        return f"{float(value.replace(',', '.')):.15g}"
    return re.sub(r"(?<=\w)([-_\s‐–]+|\.$)", "", value)


class Meanings:
    def __init__(self, chosen: dict[str, str]) -> None:
        self.chosen = {spelling(value.strip()): meaning for value, meaning in chosen.items()}
        self.seen: dict[str, str] = {"": ""}

    def guess(self, value: str) -> str | None:
        word = spelling(value)
        if meaning := self.chosen.get(word) or USUAL_MEANINGS.get(word):
            return meaning
        if value.startswith(REJECTED) and len(value) < 100:
            return OPPOSITES.get(self.guess(value.removeprefix(REJECTED)) or "")
        negation = NEGATION.match(word)
        if negation and word[negation.end() :] in USUAL_MEANINGS and "xen" in word:
            return NON_XENOPHOBIC
        return None

    def of(self, cell: Any) -> str:
        """A label, or an empty string for none."""
        value = label_value(cell)
        if value not in self.seen:
            meaning = self.guess(value)
            if meaning is None:
                raise Refused(
                    f'the label "{shortened(value)}" is not known. Say what it means (--means), '
                    "or choose no label column."
                )
            self.seen[value] = "" if meaning == NONE else meaning
        return self.seen[value]
