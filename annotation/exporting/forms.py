from django import forms

from annotation.exporting.actions import FORMATS
from annotation.models import Status, Verdict

USES = {
    "xlsx": "to read in a spreadsheet",
    "csv": "for R, SPSS or pandas",
    "jsonl": "with every detail of every label",
    "parquet": "compact, for large studies",
    "arff": "the features and labels, for Weka",
    "label-studio": "to go on labelling there",
}


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label="Kind of file",
        choices=[(name, f"{FORMATS[name].title}: {use}") for name, use in USES.items()],
        initial="xlsx",
        widget=forms.RadioSelect,
    )
    features = forms.BooleanField(
        label="Add each post's features, such as anger and sentiment", required=False
    )
    explanations = forms.BooleanField(label="Add the model's opinion and its reasons", required=False)
    status = forms.MultipleChoiceField(
        label="Only posts that are",
        choices=Status.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    label = forms.ChoiceField(
        label="Only with the label", choices=[("", "Any"), *Verdict.choices], required=False
    )
    since = forms.DateField(label="Posted from", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="Posted until", required=False, widget=forms.DateInput({"type": "date"}))
