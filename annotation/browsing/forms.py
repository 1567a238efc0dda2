from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.browsing.listing import ORDERS
from annotation.models import Verdict
from annotation.posts.filter_forms import FilterForm
from annotation.review.actions import MAX_TEXT_LENGTH


class SearchForm(FilterForm):
    sort = forms.ChoiceField(
        label=_("Order"), choices=[(name, order.title) for name, order in ORDERS.items()], required=False
    )


class DecisionForm(forms.Form):
    value = forms.ChoiceField(label=_("This post is"), choices=Verdict, widget=forms.RadioSelect)
    reason = forms.CharField(
        label=_("Reason"),
        required=False,
        max_length=MAX_TEXT_LENGTH,
        help_text=_("Needed to overturn a label. The expert sees it."),
    )
    revision = forms.IntegerField(widget=forms.HiddenInput)


class CommentForm(forms.Form):
    text = forms.CharField(
        label=_("Add a comment"), max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 2})
    )
