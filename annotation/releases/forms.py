from typing import Any

from django import forms

from annotation.models import Release, Study
from annotation.releases.actions import MAX_LICENCE_LENGTH, MAX_NAME_LENGTH


class ReleaseForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    licence = forms.CharField(
        max_length=MAX_LICENCE_LENGTH,
        required=False,
        help_text="Such as CC-BY-4.0. It goes into the data statement.",
    )
    labelled_only = forms.BooleanField(label="Leave out posts that nobody has labelled", required=False)
    with_text = forms.BooleanField(
        label="Also make a file with the posts' text",
        required=False,
        help_text="Most platforms, X among them, allow sharing only the ids. Check their terms first.",
    )


class CompareForm(forms.Form):
    old = forms.ModelChoiceField(Release.objects.none(), label="From", empty_label=None)
    new = forms.ModelChoiceField(Release.objects.none(), label="To", empty_label=None)

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.queryset = study.releases.defer("outcomes")  # type: ignore[attr-defined]
