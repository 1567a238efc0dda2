from typing import Any

from django import forms

from annotation.importing.columns import shortened
from annotation.importing.options import COLUMN_ROLES, DATE_ORDERS, ENCODINGS, MEANINGS, NONE, Options
from annotation.importing.preview import Preview

AUTOMATIC = ("", "Work it out from the file")
MEANING_PREFIX = "means-"
RARE_OPTIONS = ("date_order", "encoding", "no_header", "plain_quotes", "keep_first")


class UploadForm(forms.Form):
    file = forms.FileField(
        label="File with posts",
        help_text="CSV, Excel, JSON, JSON Lines or Parquet, plain or compressed, up to 1 GB. Files from X, "
        "twarc, snscrape, Label Studio, doccano, Prodigy and Xenoweb work as they are.",
    )


class NamesField(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isprintable()


class OptionsForm(forms.Form):
    """Which columns and labels there are depends on the options, so `offer` adds the choices afterwards."""

    per_rater_columns = NamesField(
        label="Columns that each hold one rater's labels", required=False, widget=forms.CheckboxSelectMultiple
    )
    sheet = forms.CharField(required=False, strip=False, widget=forms.Select)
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

    def __init__(self, data: Any) -> None:
        super().__init__(data.copy())
        for role in COLUMN_ROLES:
            self.fields[f"{role}_column"] = forms.CharField(
                label=role.capitalize(), required=False, strip=False, widget=forms.Select
            )

    def options(self) -> Options:
        self.full_clean()
        meanings = {
            label_in(name): meaning
            for name, meaning in self.data.items()
            if name.startswith(MEANING_PREFIX) and meaning in MEANINGS
        }
        choices = dict(self.cleaned_data)
        if "raters_offered" in self.data and not choices.get("per_rater_columns"):
            choices["per_rater_columns"] = [NONE]
        return Options(meanings=meanings, **choices)

    def offer(self, preview: Preview) -> None:
        columns = [(name, shortened(name)) for name in preview.columns]
        for role in COLUMN_ROLES:
            guess = f"{shortened(preview.roles[role])} (guessed)" if role in preview.roles else "None found"
            choices = [("", "Guess it" if self.data.get(f"{role}_column") else guess)]
            choices += [] if role == "text" else [(NONE, "No column")]
            self.fields[f"{role}_column"].widget.choices = choices + columns
        self.fields["sheet"].widget.choices = [AUTOMATIC, *((name, name) for name in preview.sheets)]
        others = [column for column in columns if column[0] not in preview.roles.values()]
        self.fields["per_rater_columns"].widget.choices = others
        data: Any = self.data
        data.setlist("per_rater_columns", preview.per_rater_columns)
        for label in preview.labels:
            # A label may hold characters that a browser would change in a field's name.
            name = MEANING_PREFIX + label.value.encode().hex()
            data[name] = label.meaning or ""
            self.fields[name] = forms.ChoiceField(
                label=f"“{shortened(label.value)}” ({label.rows:,}×)",
                choices=[("", "Choose…"), *MEANINGS.items()],
                required=False,
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"{role}_column"] for role in COLUMN_ROLES]

    def meaning_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(MEANING_PREFIX)]

    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RARE_OPTIONS]

    def uses_rare_options(self) -> bool:
        return any(self.data.get(name) for name in (*RARE_OPTIONS, "per_rater_columns"))


def label_in(field_name: str) -> str:
    try:
        return bytes.fromhex(field_name.removeprefix(MEANING_PREFIX)).decode().replace("\0", "")
    except ValueError:
        return ""
