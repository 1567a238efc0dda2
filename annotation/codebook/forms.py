"""The page on which one question is written. It ends in the same definition that a file would give."""

from typing import Any

from django import forms

from annotation.codebook.book import Codebook, Disputes, Kind, Option, Question
from annotation.codebook.definition import (
    MAX_NAME_LENGTH,
    MAX_OPTIONS,
    MAX_TEXT_LENGTH,
    MAX_WITH_RETIRED,
    Definition,
    as_definition,
)
from annotation.errors import Refused

KINDS = {
    Kind.SINGLE: "One choice",
    Kind.MULTIPLE: "Several choices",
    Kind.SCALE: "An ordered scale",
    Kind.TEXT: "Free text",
}
WHENS = {
    "": "Always",
    "xenophobic": "Only after “xenophobic”",
    "non-xenophobic": "Only after “non-xenophobic”",
}
DISPUTES = {
    Disputes.REVIEWER: "A reviewer decides",
    Disputes.MAJORITY: "The majority wins, and a reviewer breaks ties",
}
RETIRED = "retired"
EMPTY_ROWS = 3


class VersionForm(forms.Form):
    based_on = forms.IntegerField(min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)


class QuestionForm(VersionForm):
    text = forms.CharField(
        label="Question", max_length=MAX_TEXT_LENGTH, help_text="As the experts will read it."
    )
    name = forms.CharField(
        label="Short name",
        max_length=MAX_NAME_LENGTH,
        help_text="A word such as “target”. It heads the question's column in files.",
    )
    kind = forms.ChoiceField(label="Answer", choices=KINDS)
    when = forms.ChoiceField(label="Asked", choices=WHENS, required=False)
    disputes = forms.ChoiceField(label="When experts differ", choices=DISPUTES)


class OptionForm(forms.Form):
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    position = forms.FloatField(
        label="Order", required=False, widget=forms.TextInput({"inputmode": "decimal"})
    )
    name = forms.CharField(
        label="Option",
        max_length=MAX_NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"placeholder": "Name of an option"}),
    )
    definition = forms.CharField(
        max_length=MAX_TEXT_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )
    examples = forms.CharField(
        label="Examples, one on each line", required=False, widget=forms.Textarea({"rows": 2})
    )
    fate = forms.ChoiceField(label="Use", required=False)

    def __init__(self, *arguments: Any, options: tuple[Option, ...], **details: Any) -> None:
        super().__init__(*arguments, **details)
        merges = [
            (option.id, f"Merge into “{option.name}”")
            for option in options
            if option.id != self.initial.get("id")
        ]
        self.fields["fate"].choices = [  # type: ignore[attr-defined]
            ("", "Offer it"),
            (RETIRED, "Retire it, and keep its answers"),
            *merges,
        ]


OptionForms = forms.formset_factory(OptionForm, extra=EMPTY_ROWS, max_num=MAX_OPTIONS * MAX_WITH_RETIRED)


class QuestionEditor:
    """The question's form and its options' forms, over the codebook that the admin was shown."""

    def __init__(self, data: Any, codebook: Codebook, question: Question | None, version: int) -> None:
        self.codebook = codebook
        self.question = question
        self.old_options = {option.id: option for option in question.options} if question else {}
        self.form = QuestionForm(data, initial={**(vars(question) if question else {}), "based_on": version})
        self.options = OptionForms(
            data,
            prefix="option",
            initial=[
                {
                    **vars(option),
                    "position": place,
                    "examples": "\n".join(option.examples),
                    "fate": RETIRED * option.retired,
                }
                for place, option in enumerate(self.old_options.values(), start=1)
            ],
            form_kwargs={"options": tuple(self.old_options.values())},
        )

    def is_valid(self) -> bool:
        return all([self.form.is_valid(), self.options.is_valid()])

    def definition(self) -> Definition:
        """Of the whole codebook."""
        written = {name: value for name, value in self.form.cleaned_data.items() if name != "based_on"}
        written["options"] = [] if written["kind"] == Kind.TEXT else self.written_options()
        questions = as_definition(self.codebook)["questions"]
        if self.question:
            place = self.codebook.questions.index(self.question)
            questions[place] = written | {"was": [self.question.name], "retired": self.question.retired}
        else:
            questions.append(written)
        return {"questions": questions}

    def written_options(self) -> list[Definition]:
        rows = [
            row
            for row in self.options.cleaned_data
            if any(row.get(key) for key in ("id", "name", "definition", "examples"))
        ]
        rows.sort(key=lambda row: (row["position"] is None, row["position"] or 0))
        staying = [row for row in rows if row["fate"] in ("", RETIRED)]
        for row in rows:
            if row not in staying and not any(str(other["id"]) == row["fate"] for other in staying):
                raise Refused(f"“{row['name']}” cannot be merged into an option that is itself being merged.")
        return [
            {
                "name": row["name"],
                "definition": row["definition"],
                "examples": row["examples"].splitlines(),
                "retired": row["fate"] == RETIRED,
                "was": [
                    self.old_options[one["id"]].name
                    for one in (row, *(other for other in rows if other["fate"] == str(row["id"])))
                    if one["id"] in self.old_options
                ],
            }
            for row in staying
        ]
