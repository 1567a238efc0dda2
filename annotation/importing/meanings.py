"""What the values in a file mean, as labels and as answers. Unclear ones are asked about together."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any

from annotation.codebook.book import Answers, Codebook, Kind, Question
from annotation.codebook.definition import MAX_NAME_LENGTH, MAX_OPTIONS, SEPARATOR, Definition
from annotation.errors import Refused
from annotation.importing.cells import NO_VALUE, as_text, listed, shortened
from annotation.importing.options import MEANINGS, NONE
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
NEGATION = re.compile("(?:not|non|no)(xen.*)")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]\d+)?")
# Prodigy's raters reject a label that is put to them.
REJECTED = "not "
MAX_LABEL_VALUES = 40
MAX_LABEL_LENGTH = 200
# No option can have this name.
NO_ANSWER = SEPARATOR


@lru_cache(maxsize=1000)
def spelling(value: str) -> str:
    """The same for "Not xenophobic." and "not_xenophobic", and for "1" and "1.0"."""
    value = unicodedata.normalize("NFKC", value).casefold().strip()
    if NUMBER.fullmatch(value):
        return f"{float(value.replace(',', '.')):.15g}"
    return re.sub(r"(?<=\w)([-_\s‐–]+|\.$)", "", value)


class Values:
    """Counts a column's values. Spellings of one value count as the first, and so get one meaning."""

    def __init__(self) -> None:
        self.rows: Counter[str] = Counter()
        self.places: dict[str, str] = {}
        self.by_spelling: dict[str, str] = {}

    def count(self, value: str, place: str) -> str:
        first = self.by_spelling.setdefault(spelling(value), value)
        self.places.setdefault(first, place)
        self.rows[first] += 1
        return first


class Meanings:
    def __init__(self, chosen: dict[str, str]) -> None:
        self.chosen = {spelling(value): meaning for value, meaning in chosen.items()}
        self.values = Values()
        self.found: dict[str, str | None] = {}

    def guess(self, value: str) -> str | None:
        word = spelling(value)
        if meaning := self.chosen.get(word) or USUAL_MEANINGS.get(word):
            return meaning
        if value.startswith(REJECTED) and len(value) < 100:
            return OPPOSITES.get(self.guess(value.removeprefix(REJECTED)) or "")
        negated = NEGATION.fullmatch(word)
        return NON_XENOPHOBIC if negated and negated[1] in USUAL_MEANINGS else None

    def of(self, cell: Any, place: str) -> str:
        """A label, or an empty string for none, or for one that `unclear` will name."""
        if not (value := " + ".join(map(as_text, cell)) if isinstance(cell, list) else as_text(cell).strip()):
            return ""
        if (value := self.values.count(value, place)) not in self.found:
            if len(self.found) >= MAX_LABEL_VALUES or len(value) > MAX_LABEL_LENGTH:
                raise Refused(
                    "the label column has too many or too long values. Choose another (--label-column)."
                )
            self.found[value] = self.guess(value)
            # 0 and 1 are no and yes only where there is no other number.
            codes = {code: spelling(code) for code in self.found if NUMBER.fullmatch(spelling(code))}
            if set(codes.values()) - {"0", "1"}:
                self.found |= {code: self.chosen.get(number) for code, number in codes.items()}
        return "" if self.found[value] in (None, NONE) else str(self.found[value])

    def describe(self) -> str:
        meant = (
            f'"{shortened(value)}" is {MEANINGS[str(meaning)].lower()} ({self.values.rows[value]:,})'
            for value, meaning in self.found.items()
        )
        return f"Labels: {', '.join(meant)}."

    def unclear(self) -> str:
        unknown = [value for value, meaning in self.found.items() if meaning is None]
        if not unknown:
            return ""
        first = next((value for value in unknown if self.guess(value) is None), unknown[0])
        problem = f'In {self.values.places[first]}: the label "{shortened(first)}" is not known.'
        if any(map(self.guess, unknown)):
            problem = "The label column is not just 0 and 1, so what 0 and 1 mean must be said too."
        values = ", ".join(f'"{shortened(value)}"' for value in sorted(unknown))
        return f"{problem} Say what these labels mean: {values} (--means VALUE={'|'.join(MEANINGS)})."


class Answering:
    """Turns cells into answers, and gathers the values of questions that the codebook does not have yet."""

    def __init__(self, codebook: Codebook, chosen: dict[str, dict[str, str]]) -> None:
        self.codebook = codebook
        self.chosen = {
            spelling(name): {spelling(value): to for value, to in values.items()}
            for name, values in chosen.items()
        }
        # By question. For one in the codebook, only the values that are none of its options.
        self.values: dict[str, Values] = defaultdict(Values)
        self.with_lists: set[str] = set()
        self.options: dict[tuple[str, str], str | None] = {}

    def of(self, cells: dict[str, Any], place: str) -> Answers:
        answers = {}
        for name, cell in cells.items():
            text, question = as_text(cell).strip(), self.codebook.question_named(name)
            parts = [part.strip() for part in text.split(SEPARATOR) if part.strip()]
            if not text and cell != []:
                continue
            if question is None:
                self.gather(name, [part for part in parts if part not in NO_VALUE], place)
                if isinstance(cell, list) or SEPARATOR in text:
                    self.with_lists.add(name)
            elif question.kind == Kind.TEXT:
                answers[question.key] = question.by_id(text)
            elif (names := self.option_names(question, parts, place)) or (
                question.kind == Kind.MULTIPLE and not parts
            ):
                answers[question.key] = question.by_id(names)
        return answers

    def option_names(self, question: Question, parts: list[str], place: str) -> list[str]:
        if question.kind == Kind.MULTIPLE and len(parts) == 1 and not self.option_for(question, parts[0]):
            pieces = [part.strip(" '\"") for part in re.split("[,;]", parts[0].strip("[]"))]
            parts = pieces if all(self.option_for(question, part) for part in pieces) else parts
        self.gather(question.name, [part for part in parts if not question.option_named(part)], place)
        return [name for part in parts if (name := self.option_for(question, part)) and name != NO_ANSWER]

    def option_for(self, question: Question, value: str) -> str | None:
        if (question.name, value) not in self.options:
            meant = self.chosen.get(spelling(question.name), {}).get(spelling(value), value)
            alike = [option for option in question.options if spelling(option.name) == spelling(meant)]
            option = question.option_named(meant) or (alike[0] if len(alike) == 1 else None)
            is_none = meant in NO_VALUE or (meant == NONE != value)
            self.options[question.name, value] = option.name if option else NO_ANSWER if is_none else None
        return self.options[question.name, value]

    def gather(self, name: str, parts: list[str], place: str) -> None:
        values = self.values[name]
        for part in parts:
            if len(values.rows) <= MAX_OPTIONS:
                values.count(part, place)

    def unclear(self) -> str:
        problems = []
        for name, values in self.values.items():
            question = self.codebook.question_named(name)
            if question and (odd := [value for value in values.rows if not self.option_for(question, value)]):
                offered = ", ".join(option.name for option in question.offered)
                problems.append(
                    f'In {values.places[odd[0]]}: "{name}" has no option "{listed(odd)}". '
                    f'Choose {offered} or none (--answer "{name}:{shortened(odd[0])}=OPTION").'
                )
        return " ".join(problems)

    def new_questions(self) -> list[Definition]:
        return [self.definition(name) for name in self.values if not self.codebook.question_named(name)]

    def definition(self, name: str) -> Definition:
        meant = self.chosen.get(spelling(name), {})
        values = {meant.get(spelling(value), value) for value in self.values[name].rows}
        options = sorted(values - {NONE} if meant else values)
        is_prose = sum(len(option.split()) for option in options) > 5 * len(options)
        if is_prose or not 0 < len(options) <= MAX_OPTIONS or max(map(len, options)) > MAX_NAME_LENGTH:
            return {"name": name, "kind": Kind.TEXT.value}
        kind = Kind.MULTIPLE if name in self.with_lists or len(options) == 1 else Kind.SINGLE
        if kind == Kind.SINGLE and len(options) > 2 and all(map(NUMBER.fullmatch, options)):
            kind, options = Kind.SCALE, sorted(options, key=lambda option: float(spelling(option)))
        return {"name": name, "kind": kind.value, "options": options}
