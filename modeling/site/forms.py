from typing import Any

from django import forms

from annotation.importing.options import ENCODINGS
from annotation.models import Study, Verdict
from modeling import features
from modeling.evaluation.cells import FOLD_KINDS
from modeling.features.readers import ENGLISH, MULTILINGUAL
from modeling.recipes import RECIPES
from modeling.recipes.settings import MIN_THEME_EXAMPLES
from modeling.site.models import Setup, Version
from modeling.site.patterns import MAX_SEARCH_LENGTH, SORTS
from modeling.site.predicting import MAX_TRIED_LENGTH
from modeling.site.setup import MAX_THEME_NAME_LENGTH
from modeling.site.versions import can_read


class LinesField(forms.CharField):
    """A list, typed one entry on each line."""

    widget = forms.Textarea({"rows": 5})

    def prepare_value(self, value: str | list[str] | None) -> str | None:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: str | None) -> list[str]:
        return super().clean(value).splitlines()


class UncutField(forms.CharField):
    """Refuses a text that is too long. Told of the limit, a browser would cut it without a word."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class SetupForm(forms.ModelForm):
    """Saves only what the person changed, so that an old page does not undo a colleague's work."""

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, instance=Setup.objects.of(study))
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        changes = {}
        for name, value in self.cleaned_data.items():
            shown = self.data.get(self.add_initial_prefix(name))
            if shown is None:
                changes[name] = value
            elif name in self.changed_data:
                is_list = isinstance(value, list)
                changes[name] = merged(value, shown.splitlines(), self.initial[name]) if is_list else value
        return changes


def merged(typed: list[str], shown: list[str], stored: list[str]) -> list[str]:
    """The stored lines, with those that this person added and without those that they took out."""
    taken_out = set(shown) - set(typed)
    return [line for line in stored if line not in taken_out] + [line for line in typed if line not in shown]


def reader_choices() -> list[tuple[str, str]]:
    size = features.download_size(MULTILINGUAL)
    download = f" The first training downloads {size / 1e6:.0f} MB." if size else ""
    return [
        ("", "Follow the posts: English if nearly all of them are, and otherwise many languages."),
        (ENGLISH, "English only. It is the quicker one."),
        (MULTILINGUAL, f"Many languages, among them Spanish and English.{download}"),
    ]


class TrainingForm(SetupForm):
    recipe = forms.ChoiceField(
        choices=[(name, f"{name.capitalize()}. {description}") for name, description in RECIPES.items()],
        widget=forms.RadioSelect,
    )
    reader = forms.ChoiceField(
        label="Languages",
        choices=reader_choices,
        required=False,
        widget=forms.RadioSelect,
        help_text="The paper recipe reads English only.",
    )

    class Meta:
        model = Setup
        fields = ("recipe", "reader", "retrain_after")


class PhrasesForm(SetupForm):
    added_phrases = LinesField(
        label="Phrases to consider",
        required=False,
        help_text="One on each line. The model tries each, and keeps those that the labels bear out.",
    )
    banned_phrases = LinesField(
        label="Banned phrases", required=False, help_text="One on each line. No pattern will use these words."
    )
    counterexamples = forms.BooleanField(
        label="Also learn from the built-in example sentences",
        required=False,
        help_text="They are model-written, and teach that mentioning immigrants is not xenophobic in itself. "
        "They are never counted in a figure, and never exported.",
    )

    class Meta:
        model = Setup
        fields = ("added_phrases", "banned_phrases", "counterexamples")


class ThemeForm(forms.Form):
    replaces = forms.CharField(required=False, widget=forms.HiddenInput)
    name = UncutField(label="Name of the theme", max_length=MAX_THEME_NAME_LENGTH)
    sentences = LinesField(
        label="Example sentences",
        help_text=f"One on each line, at least {MIN_THEME_EXAMPLES}. Ten or more, all varied, work best. "
        "A theme appears in patterns only if the labels bear it out.",
    )


class PatternSearchForm(forms.Form):
    q = forms.CharField(label="Words in the pattern", required=False, max_length=MAX_SEARCH_LENGTH)
    label = forms.ChoiceField(
        label="Votes for", required=False, choices=[("", "Either label"), *Verdict.choices]
    )
    sort = forms.ChoiceField(label="Order", required=False, choices=SORTS)


class BanForm(forms.Form):
    key = forms.CharField()
    banned = forms.BooleanField(required=False)


class TryForm(forms.Form):
    text = UncutField(
        label="Text", max_length=MAX_TRIED_LENGTH, widget=forms.Textarea({"rows": 4, "dir": "auto"})
    )


class JudgeForm(forms.Form):
    # The file stays chosen when the form comes back with a question.
    file = forms.FileField(label="File of posts", widget=forms.FileInput({"hx-preserve": True}))
    version = forms.TypedChoiceField(coerce=int)
    text_column = forms.CharField(label="Column with the text", required=False)
    sheet = forms.CharField(required=False)
    encoding = forms.ChoiceField(
        label="Character set", choices={"": "Automatic", **ENCODINGS}, required=False
    )
    no_header = forms.BooleanField(label="The first row is a post, not column names", required=False)
    plain_quotes = forms.BooleanField(label="Quotation marks are just part of the text", required=False)

    def __init__(self, data: Any, files: Any, study: Study) -> None:
        super().__init__(data, files, initial={"version": study.model_version})
        versions = filter(can_read, Version.objects.of(study).defer("report"))
        self.fields["version"].choices = [  # type: ignore[attr-defined]
            (number, f"Version {number}{' (active)' if number == study.model_version else ''}")
            for number in (version.number for version in versions)
        ]


class ExperimentForm(forms.Form):
    folds = forms.ChoiceField(
        label="How to split the posts into five folds",
        choices=FOLD_KINDS,
        initial="stratified",
        widget=forms.RadioSelect,
        help_text="Stratified folds are drawn at random, and give the fairer figures. "
        "DOB-SCV, which the paper used, spreads similar posts over the folds, which tends to flatter.",
    )
