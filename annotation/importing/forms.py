"""The preview's form. Its columns and values depend on the options, so it is read first, then built."""

from contextlib import suppress
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from annotation.importing.cells import as_text, shortened
from annotation.importing.columns import Columns
from annotation.importing.meanings import NO_ANSWER, spelling
from annotation.importing.names import last_part
from annotation.importing.options import COLUMN_ROLES, DATE_ORDERS, ENCODINGS, MEANINGS, NONE, Options
from annotation.importing.preview import LabelValue, Preview

AUTOMATIC = ("", "Work it out from the file")
# A browser sends at most a thousand values.
MOST_COLUMNS_LISTED = 400
RATER, QUESTION = "rater", "question:"


class UploadForm(forms.Form):
    file = forms.FileField(
        label="File with posts",
        help_text="CSV, Excel, JSON, Parquet, SPSS or Stata, plain or compressed, up to 1 GB. Files from X, "
        "Mastodon, Bluesky, Reddit, Telegram, Label Studio, doccano, Prodigy and Xenoweb work as they are.",
    )


class RareOptions(forms.Form):
    date_order = forms.ChoiceField(
        label="Order of dates such as 01/02/2024", choices=[AUTOMATIC, *DATE_ORDERS.items()], required=False
    )
    encoding = forms.ChoiceField(
        label="Character set", choices=[AUTOMATIC, *ENCODINGS.items()], required=False
    )
    no_header = forms.BooleanField(label="The first row is a post, not column names", required=False)
    plain_quotes = forms.BooleanField(label="Quotation marks are just part of the text", required=False)
    keep_first = forms.BooleanField(
        label="Where rows contradict each other or the study, keep the first", required=False
    )


def coded(*names: str) -> str:
    """A column or a value may hold characters that a browser would change in the name of an input."""
    return "-".join(as_text(name).encode().hex() for name in names)


def decoded(code: str) -> str:
    with suppress(ValueError):
        return as_text(bytes.fromhex(code).decode())
    return ""


def options_in(data: QueryDict) -> Options:
    rare = RareOptions(data)
    rare.full_clean()
    roles: dict[str, Any] = {f"{role}_column": as_text(data.get(f"{role}_column")) for role in COLUMN_ROLES}
    options = Options(sheet=as_text("/".join(data.getlist("sheet"))), **roles, **rare.cleaned_data)
    for name in data:
        kind, *codes = name.split("-")
        about, value = list(map(decoded, codes)), as_text(data[name])
        if kind == "means" and about and value in MEANINGS:
            options.meanings[about[0]] = value
        elif kind == "answer" and len(about) == 2 and value:
            options.answers.setdefault(about[0], {})[about[1]] = value
        elif kind == "use" and about and value == RATER:
            options.per_rater_columns.append(about[0])
        elif kind == "use" and about and value.startswith(QUESTION):
            options.questions[about[0]] = value.removeprefix(QUESTION)
    # Only what differs from the guess is a choice. The rest is guessed afresh for the new options.
    ticked, guessed, in_use = (
        set(" ".join(data.getlist(name)).split()) for name in ("keep", "guessed", "in_use")
    )
    options.keep.update(
        {decoded(code): code in ticked for code in ticked ^ guessed | in_use if not data.get(f"use-{code}")}
    )
    if data.get("had_raters") and not options.per_rater_columns:
        options.per_rater_columns.append(NONE)
    return options


class OtherColumn(NamedTuple):
    name: str
    code: str
    examples: str
    kept: bool
    kept_unless_told: bool
    use: forms.BoundField


class OptionsForm(RareOptions):
    def __init__(self, options: Options, preview: Preview) -> None:
        super().__init__(initial=vars(options).copy())
        self.options, self.sheets = options, options.sheet.split("/")
        self.uses_rare_options = any(getattr(options, name) for name in RareOptions.base_fields)
        columns = preview.columns
        self.roles = [self.select_column(role, columns) for role in COLUMN_ROLES]
        others = [name for name in columns.names if name not in columns.roles.values()] if columns else []
        self.others = [self.other(columns, name, preview) for name in others[:MOST_COLUMNS_LISTED] if columns]
        self.meanings = [self.select_meaning("", value, MEANINGS) for value in preview.labels]
        answering = preview.reading.answering
        for name, values in answering.values.items():
            if question := answering.codebook.question_named(name):
                offered = {option.name: option.name for option in question.offered} | {NONE: "No answer"}
                for value, rows in values.rows.items():
                    meant = answering.option_for(question, value)
                    found = LabelValue(value, rows, NONE if meant == NO_ANSWER else meant)
                    self.meanings.append(self.select_meaning(name, found, offered))

    def select(self, name: str, label: str, choices: dict[str, str], chosen: str) -> forms.BoundField:
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        self.initial[name] = chosen
        return self[name]

    def select_column(self, role: str, columns: Columns | None) -> forms.BoundField:
        chosen, found = self.options.column_for(role), columns and columns.roles.get(role)
        choices = {"": "Guess it" if chosen else f"{shortened(found)} (guessed)" if found else "None found"}
        choices |= {} if role == "text" else {NONE: "No column"}
        choices |= {name: shortened(name) for name in columns.names} if columns else {}
        return self.select(f"{role}_column", role.capitalize(), choices, chosen and (found or chosen))

    def select_meaning(self, question: str, found: LabelValue, offered: dict[str, str]) -> forms.BoundField:
        """Without a question, it is a value of the labels."""
        value, rows, meant = found
        name = f"answer-{coded(question, value)}" if question else f"means-{coded(value)}"
        label = f"{question and f'{question}: '}“{shortened(value)}” ({rows:,}×)"
        chosen = self.options.answers.get(question, {}) if question else self.options.meanings
        if meant and spelling(value) not in map(spelling, chosen):
            return self.select(name, label, {"": f"{offered.get(meant, meant)} (guessed)", **offered}, "")
        return self.select(name, label, {"": "Choose…", **offered}, meant or "")

    def other(self, columns: Columns, name: str, preview: Preview) -> OtherColumn:
        uses = {"": "No other use", RATER: "One rater's labels"}
        for asked in preview.reading.codebook.in_use:
            uses[QUESTION + asked.name] = f"Answers to “{asked.name}”"
        uses.setdefault(QUESTION + shortened(last_part(name)), "Answers to a new question")
        use = QUESTION + columns.questions[name] if name in columns.questions else ""
        examples = dict.fromkeys(shortened(as_text(cell)[:30]) for cell in columns.values(name)[:50])
        return OtherColumn(
            name,
            coded(name),
            ", ".join(list(examples)[:3]),
            name in columns.fields,
            name in columns.fields if name not in columns.keep else not columns.reason_to_leave(name),
            self.select(
                f"use-{coded(name)}",
                f"Use of {shortened(name)}",
                uses,
                RATER if name in columns.raters else use,
            ),
        )

    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RareOptions.base_fields]
