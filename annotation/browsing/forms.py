from django import forms

from annotation.browsing.listing import ORDERS
from annotation.models import Verdict
from annotation.posts.filter_forms import FilterForm
from annotation.review.actions import MAX_TEXT_LENGTH


class SearchForm(FilterForm):
    sort = forms.ChoiceField(
        label="Order", choices=[(name, order.title) for name, order in ORDERS.items()], required=False
    )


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
