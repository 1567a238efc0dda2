"""A codebook as people write it, in JSON and by name. Plain Python.

A new definition is laid over the old codebook. What it leaves out is retired, so no answer is ever lost.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from annotation.codebook.book import Codebook, Disputes, Kind, Option, Question, plain
from annotation.errors import Refused

Definition = dict[str, Any]

MAX_QUESTIONS = 30
MAX_OPTIONS = 100
MAX_EXAMPLES = 20
MAX_NAME_LENGTH = 100
MAX_TEXT_LENGTH = 2_000
# Retired entries pile up, and every page that shows answers reads them all.
MAX_WITH_RETIRED = 10
WHEN = ("xenophobic", "non-xenophobic")
# A file's column of this name means something else.
RESERVED_NAMES = (
    "id",
    "text",
    "context",
    "label",
    "date",
    "language",
    "platform",
    "rater",
    "annotator",
    "note",
)
# Files join the options of one answer with this.
SEPARATOR = "|"


def as_definition(codebook: Codebook) -> Definition:
    """Leaves out whatever has its default value."""
    return {"questions": [question_definition(question) for question in codebook.questions]}


def question_definition(question: Question) -> Definition:
    return filled(
        name=question.name,
        text=question.text,
        kind=question.kind.value,
        options=[option_definition(option) for option in question.options],
        when=question.when,
        disputes=question.disputes == Disputes.MAJORITY and question.disputes.value,
        retired=question.retired,
        was=list(question.was),
    )


def option_definition(option: Option) -> Definition | str:
    details = filled(
        definition=option.definition,
        examples=list(option.examples),
        retired=option.retired,
        was=list(option.was),
    )
    return {"name": option.name, **details} if details else option.name


def filled(**values: Any) -> Definition:
    return {name: value for name, value in values.items() if value}


def revised(old: Codebook, definition: Any) -> Codebook:
    """An entry continues the old ones that its `was` names, or else the one of its own name."""
    written = Fields(definition, "The codebook", ["questions"])
    if "questions" not in written.values:
        raise Refused('The codebook needs a list called "questions".')
    entries = [
        Fields(
            entry,
            f"Question {number}",
            ["name", "text", "kind", "options", "when", "disputes", "retired", "was"],
        )
        for number, entry in enumerate(written.list("questions", MAX_QUESTIONS * MAX_WITH_RETIRED), start=1)
    ]
    new_ids = count(max((question.id for question in old.questions), default=0) + 1)
    questions = [
        revised_question(entry, earlier, new_ids)
        for entry, earlier in zip(entries, continued(entries, old.questions), strict=True)
    ]
    codebook = Codebook(with_the_rest(questions, old.questions, {question.id for question in questions}))
    check_number("The codebook", "questions", codebook.questions, MAX_QUESTIONS)
    return codebook


def revised_question(entry: Fields, earlier: Sequence[Question], new_ids: Iterator[int]) -> Question:
    name = entry.name()
    entry.place = f"The question “{name}”"
    if len(earlier) > 1:
        raise Refused(f"{entry.place} cannot continue two questions. Only options can be merged.")
    if plain(name) in RESERVED_NAMES:
        raise Refused(
            f"{entry.place} needs another name, because a file's “{name}” column means something else."
        )
    question = Question(
        id=earlier[0].id if earlier else next(new_ids),
        name=name,
        text=entry.text("text") or name,
        kind=Kind(entry.choice("kind", list(Kind))),
        options=revised_options(entry, earlier[0].options if earlier else ()),
        when=entry.choice("when", WHEN, default=""),
        disputes=Disputes(entry.choice("disputes", list(Disputes), default=Disputes.REVIEWER)),
        retired=entry.flag("retired"),
        was=former_names(entry, earlier),
    )
    check_number(entry.place, "options", question.options, MAX_OPTIONS)
    fewest = 1 if question.kind == Kind.MULTIPLE else 2
    if question.kind == Kind.TEXT and question.offered:
        raise Refused(f"{entry.place} takes free text, so it cannot have options.")
    if question.kind != Kind.TEXT and len(question.offered) < fewest and not question.retired:
        raise Refused(f"{entry.place} needs at least {'two options' if fewest == 2 else 'one option'}.")
    return question


def revised_options(question: Fields, old: Sequence[Option]) -> tuple[Option, ...]:
    entries = [
        Fields(
            entry if isinstance(entry, dict) else {"name": entry},
            f"{question.place}, option {number},",
            ["name", "definition", "examples", "retired", "was"],
        )
        for number, entry in enumerate(question.list("options", MAX_OPTIONS * MAX_WITH_RETIRED), start=1)
    ]
    new_ids = count(max((number for option in old for number in (option.id, *option.merged)), default=0) + 1)
    options = []
    for entry, earlier in zip(entries, continued(entries, old), strict=True):
        first, *merged = [number for option in earlier for number in (option.id, *option.merged)] or [
            next(new_ids)
        ]
        option = Option(
            id=first,
            name=entry.name(),
            definition=entry.text("definition"),
            examples=entry.texts("examples", MAX_EXAMPLES),
            retired=entry.flag("retired"),
            merged=tuple(merged),
            was=former_names(entry, earlier),
        )
        options.append(option)
    return with_the_rest(
        options, old, {number for option in options for number in (option.id, *option.merged)}
    )


def continued[Entry: (Question, Option)](
    entries: Sequence[Fields], old: Sequence[Entry]
) -> list[list[Entry]]:
    """For each new entry, the old ones whose answers become its own."""
    heirs: dict[str, int] = {}
    names = Counter(plain(entry.name()) for entry in entries)
    for place, entry in enumerate(entries):
        if names[plain(entry.name())] > 1:
            raise Refused(f"{entry.place} is called “{entry.name()}”, and so is another. Names must differ.")
        for name in map(plain, entry.texts("was", MAX_OPTIONS * MAX_WITH_RETIRED)):
            if heirs.setdefault(name, place) != place:
                raise Refused(f"{entry.place} and another both take the place of “{name}”. Only one can.")
    heirs = {plain(entry.name()): place for place, entry in enumerate(entries)} | heirs
    found: list[list[Entry]] = [[] for _ in entries]
    for earlier in old:
        if plain(earlier.name) in heirs:
            found[heirs[plain(earlier.name)]].append(earlier)
    return found


def former_names(entry: Fields, earlier: Sequence[Question | Option]) -> tuple[str, ...]:
    names = [name for one in earlier for name in (*one.was, one.name)]
    return tuple(dict.fromkeys([*names, *entry.texts("was", MAX_OPTIONS * MAX_WITH_RETIRED)]))


def with_the_rest[Entry: (Question, Option)](
    new: list[Entry], old: Sequence[Entry], kept_ids: set[int]
) -> tuple[Entry, ...]:
    """The old ones that were left out are retired in their place, which matters on a scale."""
    for place, entry in enumerate(old):
        if entry.id not in kept_ids:
            new.insert(place, replace(entry, retired=True))
    # A name that is in use again no longer means the entry that once had it.
    taken = {plain(entry.name) for entry in new}
    return tuple(
        replace(entry, was=tuple(name for name in entry.was if plain(name) not in taken)) for entry in new
    )


def check_number[Entry: (Question, Option)](
    place: str, things: str, entries: Sequence[Entry], most: int
) -> None:
    if (in_use := sum(not entry.retired for entry in entries)) > most:
        raise Refused(f"{place} has {in_use:,} {things}, and can have at most {most}.")
    if len(entries) > most * MAX_WITH_RETIRED:
        raise Refused(
            f"{place} can have at most {most * MAX_WITH_RETIRED:,} {things}, retired ones included."
        )


class Fields:
    """One JSON object. Each refusal says where the fault is."""

    def __init__(self, values: Any, place: str, known: Sequence[str]) -> None:
        if not isinstance(values, Mapping):
            raise Refused(f"{place} must be an object with the keys {', '.join(known)}.")
        if unknown := [key for key in values if key not in known]:
            raise Refused(f"{place} has the unknown key “{unknown[0]}”. It can have {', '.join(known)}.")
        self.values = {key: value for key, value in values.items() if value is not None}
        self.place = place

    def name(self) -> str:
        name = " ".join(self.text("name").split())
        if not 0 < len(name) <= MAX_NAME_LENGTH or SEPARATOR in name:
            raise Refused(
                f"{self.place} needs a name of 1 to {MAX_NAME_LENGTH} characters, without “{SEPARATOR}”."
            )
        return name

    def text(self, key: str) -> str:
        return self.checked_text(key, self.values.get(key, ""))

    def texts(self, key: str, most: int) -> tuple[str, ...]:
        return tuple(filter(None, (self.checked_text(key, value) for value in self.list(key, most))))

    def checked_text(self, key: str, value: Any) -> str:
        # A scale's options are often written as numbers.
        text = str(value).strip() if type(value) in (str, int, float) else None
        if text is None or len(text) > MAX_TEXT_LENGTH or "\0" in text:
            raise Refused(
                f"{self.place} needs a text of at most {MAX_TEXT_LENGTH:,} characters as its “{key}”."
            )
        return text

    def choice(self, key: str, choices: Sequence[str], default: str | None = None) -> str:
        value = plain(self.text(key))
        if value in choices:
            return value
        if value or default is None:
            raise Refused(f"{self.place} needs one of these as its “{key}”: {', '.join(choices)}.")
        return default

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.values.get(key, False), bool):
            raise Refused(f"{self.place} needs true or false as its “{key}”.")
        return value

    def list(self, key: str, most: int) -> Sequence[Any]:
        if not isinstance(value := self.values.get(key, []), list):
            raise Refused(f"{self.place} needs a list as its “{key}”.")
        if len(value) > most:
            raise Refused(f"{self.place} has {len(value):,} entries in “{key}”, which is too many.")
        return value
