from typing import Any

from django import forms

from annotation.models import Release, Study
from annotation.releases.options import MAX_CREDIT_LENGTH, MAX_NAME_LENGTH


class ReleaseForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    licence = forms.CharField(
        max_length=MAX_CREDIT_LENGTH,
        required=False,
        help_text="Such as CC-BY-4.0. Its address works too.",
    )
    creator = forms.CharField(
        label="Made by",
        max_length=MAX_CREDIT_LENGTH,
        required=False,
        help_text="The team or institution to credit.",
    )
    url = forms.URLField(
        label="Where it will be published",
        max_length=MAX_CREDIT_LENGTH,
        required=False,
        assume_scheme="https",
        help_text="An address, or a DOI as a link.",
    )
    labelled_only = forms.BooleanField(label="Leave out posts that nobody has labelled", required=False)
    with_text = forms.BooleanField(
        label="Also make a file with the posts' text",
        required=False,
        help_text="Most platforms, X among them, allow sharing only the ids. Check their terms first.",
    )
    unmasked = forms.BooleanField(
        label="Keep handles, email addresses and phone numbers",
        required=False,
        help_text="Otherwise they are masked, in texts, ids and fields.",
    )

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if study.field_names:
            self.fields["fields"] = forms.MultipleChoiceField(
                label="Fields to publish",
                choices=[(name, name) for name in study.field_names],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )


class CompareForm(forms.Form):
    old = forms.ModelChoiceField(Release.objects.none(), label="From", empty_label=None)
    new = forms.ModelChoiceField(Release.objects.none(), label="To", empty_label=None)

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.queryset = study.releases.defer("outcomes")  # type: ignore[attr-defined]
