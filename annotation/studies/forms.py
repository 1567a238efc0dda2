from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Study
from annotation.studies.actions import MAX_GUIDELINES_LENGTH, SETTINGS


class NewStudyForm(forms.Form):
    name = forms.CharField(label=_("Name of the new study"), max_length=100)


class SettingsForm(forms.ModelForm):
    # Not the model's own field, whose check for a name that is taken would name a constraint.
    name = forms.CharField(max_length=100)
    field_order = SETTINGS

    class Meta:
        model = Study
        fields = [name for name in SETTINGS if name != "name"]


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label="Guidelines",
        max_length=MAX_GUIDELINES_LENGTH,
        widget=forms.Textarea({"rows": 24}),
        help_text="Start a line with ## for a heading or - for a list. **Two stars** make words bold.",
    )
    based_on = forms.IntegerField(widget=forms.HiddenInput)
