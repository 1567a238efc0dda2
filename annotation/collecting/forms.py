from typing import Any

from django import forms

from annotation.collecting.actions import MAX_CAP, MAX_NEUTRAL_PERCENT


class LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 6})

    def prepare_value(self, value: Any) -> str:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return super().clean(value).splitlines()


class CollectionForm(forms.Form):
    name = forms.CharField(max_length=100)
    topical_keywords = LinesField(help_text="Words or phrases, one on each line or with commas between them.")
    neutral_keywords = LinesField(required=False, help_text="Everyday topics, which keep the data varied.")
    cap = forms.IntegerField(label="Most posts in one run", max_value=MAX_CAP)
    neutral_percent = forms.IntegerField(
        label="Neutral share, in percent", min_value=0, max_value=MAX_NEUTRAL_PERCENT
    )
    language = forms.CharField(max_length=3, required=False, help_text="Such as en or es. Empty means any.")
    weekly = forms.BooleanField(label="After the first run, run again every week", required=False)


class XForm(CollectionForm):
    country = forms.CharField(
        max_length=2, required=False, help_text="Such as US. Few posts name a place; empty finds far more."
    )
    token = forms.CharField(
        label="Bearer token",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="From X's developer console. It is never shown again. Leave empty to keep a saved one.",
    )


class MastodonForm(CollectionForm):
    server = forms.CharField(
        max_length=200,
        help_text="Such as mastodon.social. Keywords become hashtags: “go back” is #goback.",
    )
