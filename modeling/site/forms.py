from django import forms

from annotation.models import Verdict
from modeling.evaluation.cells import FOLD_KINDS
from modeling.recipes import RECIPES
from modeling.recipes.settings import MIN_THEME_EXAMPLES
from modeling.site.models import Setup
from modeling.site.patterns import MAX_SEARCH_LENGTH, SORTS
from modeling.site.predicting import MAX_TRIED_LENGTH
from modeling.site.setup import MAX_THEME_NAME_LENGTH


class LinesField(forms.CharField):
    """A list, typed one entry on each line."""

    widget = forms.Textarea({"rows": 5})

    def prepare_value(self, value: str | list[str] | None) -> str | None:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: str | None) -> list[str]:
        return super().clean(value).splitlines()


class TrainingForm(forms.ModelForm):
    recipe = forms.ChoiceField(
        choices=[(name, f"{name.capitalize()}. {description}") for name, description in RECIPES.items()],
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Setup
        fields = ("recipe", "retrain_after")


class PhrasesForm(forms.Form):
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


class ThemeForm(forms.Form):
    name = forms.CharField(label="Name of the theme", max_length=MAX_THEME_NAME_LENGTH)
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
    text = forms.CharField(
        label="Text", max_length=MAX_TRIED_LENGTH, widget=forms.Textarea({"rows": 4, "dir": "auto"})
    )


class ExperimentForm(forms.Form):
    folds = forms.ChoiceField(
        label="How to split the posts into five folds",
        choices=FOLD_KINDS,
        initial="stratified",
        widget=forms.RadioSelect,
        help_text="Stratified folds are drawn at random, and give the fairer figures. "
        "DOB-SCV, which the paper used, spreads similar posts over the folds, which tends to flatter.",
    )
