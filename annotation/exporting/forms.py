from django import forms

from annotation.exporting.actions import FORMATS

USES = {
    "xlsx": "to read in a spreadsheet",
    "csv": "for a spreadsheet, with an apostrophe before text that would run as a formula",
    "exact-csv": "for R, SPSS or pandas",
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
    themes = forms.BooleanField(label="Add each post's score for each of the model's themes", required=False)
    explanations = forms.BooleanField(label="Add the model's opinion and its reasons", required=False)
