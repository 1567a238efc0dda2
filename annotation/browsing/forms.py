from typing import Any

from django import forms

from annotation.models import Status, Study, Verdict
from annotation.review.actions import MAX_TEXT_LENGTH

ANY = [("", "Any")]
MAX_NUMBER = 2**31 - 1


class SearchForm(forms.Form):
    q = forms.CharField(label="Words or id", required=False, max_length=500)
    status = forms.ChoiceField(label="State", choices=ANY + Status.choices, required=False)
    label = forms.ChoiceField(choices=ANY + Verdict.choices, required=False)
    expert = forms.TypedChoiceField(label="Labelled by", coerce=int, empty_value=None, required=False)
    batch = forms.IntegerField(label="Batch number", min_value=1, max_value=MAX_NUMBER, required=False)
    pattern = forms.IntegerField(min_value=0, max_value=MAX_NUMBER, required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        self.fields["expert"].choices = [("", "Anyone"), *study.members.values_list("id", "name")]  # type: ignore[attr-defined]


class DecisionForm(forms.Form):
    value = forms.ChoiceField(label="This post is", choices=Verdict, widget=forms.RadioSelect)
    reason = forms.CharField(
        required=False,
        max_length=MAX_TEXT_LENGTH,
        help_text="Needed to overturn a label. The expert sees it.",
    )
    revision = forms.IntegerField(widget=forms.HiddenInput)


class CommentForm(forms.Form):
    text = forms.CharField(
        label="Add a comment", max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 2})
    )
