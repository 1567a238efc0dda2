"""A post filter as pages, the API and commands receive it. The form holds the rules for all three."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from rest_framework import serializers

from annotation.errors import Refused
from annotation.models import Post, Status, Study, Verdict
from annotation.posts.filters import FIELD_PREFIX, PostFilter

ANY = [("", _("Any"))]
MAX_NUMBER = 2**31 - 1
AT_EACH_END = 200
MOST_SUGGESTIONS = 50
LONGEST_SUGGESTION = 100


def day_field(label: Any) -> forms.DateField:
    # A day at the very edge of the calendar has no time in UTC.
    limits = [MinValueValidator(date(1, 1, 3)), MaxValueValidator(date(9999, 12, 29))]
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, required=False, validators=limits, widget=widget)


def score_field(label: Any) -> forms.FloatField:
    widget = forms.NumberInput({"placeholder": _("0 to 1")})
    return forms.FloatField(label=label, required=False, min_value=0, max_value=1, widget=widget)


def id_field(label: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, coerce=int, empty_value=None, required=False)


class FilterForm(forms.Form):
    """Show it with the template "parts/post_filter.html". Once it is valid, `post_filter` is the result."""

    q = forms.CharField(
        label=_("Words or id"),
        required=False,
        max_length=500,
        help_text=_(
            "Finds posts with all the words, whatever their case and accents. Put a phrase in quotes."
        ),
    )
    status = forms.MultipleChoiceField(
        label=_("State"), choices=Status, required=False, widget=forms.CheckboxSelectMultiple
    )
    label = forms.ChoiceField(
        label=pgettext_lazy("noun", "Label"), choices=ANY + Verdict.choices, required=False
    )
    since = day_field(_("Posted from"))
    until = day_field(_("Posted until"))
    language = forms.CharField(label=_("Language"), required=False, max_length=100)
    platform = forms.CharField(label=_("Platform"), required=False, max_length=100)
    import_id = id_field(pgettext_lazy("noun", "Import"))
    round = forms.IntegerField(label=_("Round number"), min_value=1, max_value=MAX_NUMBER, required=False)
    batch = forms.IntegerField(label=_("Batch number"), min_value=1, max_value=MAX_NUMBER, required=False)
    expert = id_field(_("Labelled by"))
    note = forms.BooleanField(label=_("Only posts with a note"), required=False)
    min_score = score_field(_("Lowest score"))
    max_score = score_field(_("Highest score"))
    pattern = forms.IntegerField(
        label=_("Pattern number"), min_value=0, max_value=MAX_NUMBER, required=False, widget=forms.HiddenInput
    )

    def __init__(self, data: Mapping[str, Any] | None, study: Study, **options: Any) -> None:
        super().__init__(None if data is None else without_blanks(data), **options)
        self.study = study
        imports = study.imports.filter(undone_at=None).values_list("id", "name")
        self.fields["import_id"].choices = [*ANY, *imports]  # type: ignore[attr-defined]
        self.fields["expert"].choices = [("", _("Anyone")), *study.members.values_list("id", "name")]  # type: ignore[attr-defined]
        for name in study.field_names:
            self.fields[FIELD_PREFIX + name] = forms.CharField(label=name, required=False, max_length=2000)

    def clean(self) -> None:
        given = self.cleaned_data
        for low, high, problem in (
            ("since", "until", _("The last day is before the first.")),
            ("min_score", "max_score", _("The highest score is below the lowest.")),
        ):
            if None not in (given.get(low), given.get(high)) and given[low] > given[high]:
                self.add_error(high, problem)
        if self.data.keys() & {"min_score", "max_score"} and not self.study.model_version:
            self.add_error(None, _("There are no scores to filter by yet. Train a model first."))
        for name in self.data:
            if name.startswith(FIELD_PREFIX) and name not in self.fields:
                known = ", ".join(self.study.field_names) or _("none")
                problem = _("The posts have no field “%(name)s”. Their fields: %(known)s.")
                self.add_error(None, problem % {"name": name.removeprefix(FIELD_PREFIX), "known": known})

    @property
    def post_filter(self) -> PostFilter:
        given = {name: value for name, value in self.cleaned_data.items() if is_filter_option(name)}
        return PostFilter.from_options(
            {name: value for name, value in given.items() if value not in ("", None)}
        )

    @cached_property
    def about_the_post(self) -> list[tuple[forms.BoundField, list[str]]]:
        """The language, the platform and each field, with values to suggest from the first and last posts."""
        ids = Post.objects.of(self.study).filter(status__in=Status.values).values_list("id", flat=True)
        sample = Post.objects.filter(
            id__in=[*ids.order_by("id")[:AT_EACH_END], *ids.order_by("-id")[:AT_EACH_END]]
        )
        found: dict[str, set[str]] = {"language": set(), "platform": set()}
        found |= {FIELD_PREFIX + name: set() for name in self.study.field_names}
        for language, platform, fields in sample.values_list("language", "platform", "fields"):
            named = {FIELD_PREFIX + name: value for name, value in fields.items()}
            for name, value in (named | {"language": language, "platform": platform}).items():
                if name in found and 0 < len(value) <= LONGEST_SUGGESTION:
                    found[name].add(value)
        for name in found:
            self.fields[name].widget.attrs["list"] = f"{self[name].auto_id}-values"
        return [(self[name], sorted(values)[:MOST_SUGGESTIONS]) for name, values in found.items()]

    @property
    def beyond_words(self) -> str:
        """What the folded part of the form is set to."""
        return replace(self.post_filter, q="").describe(self.study) if self.is_valid() else ""


def is_filter_option(name: str) -> bool:
    return name in FilterForm.base_fields or name.startswith(FIELD_PREFIX)


def without_blanks(data: Mapping[str, Any]) -> MultiValueDict[str, Any]:
    """An option that is empty is not given. JSON has lists where an address repeats a name."""
    pairs = data.lists() if isinstance(data, MultiValueDict) else data.items()
    lists = {name: value if isinstance(value, list | tuple) else [value] for name, value in pairs}
    kept = {name: [str(one) for one in values if one not in ("", None)] for name, values in lists.items()}
    return MultiValueDict({name: values for name, values in kept.items() if values})


def checked_filter(study: Study, options: Mapping[str, Any]) -> PostFilter:
    """For the API and commands. Options that are not the filter's are left to the caller."""
    form = FilterForm(options, study)
    if form.is_valid():
        return form.post_filter
    raise Refused(
        " ".join(
            f"{name}: {problem}" if name in form.fields else str(problem)
            for name, problems in form.errors.items()
            for problem in problems
        )
    )


class FilterSerializer(serializers.Serializer[Any]):
    """Which posts. Each field of the study is an option too: `field.place=north`."""

    # Read by `annotation.api.options`. This class only describes the options; `checked_filter` checks them.
    open_prefix = FIELD_PREFIX

    q = serializers.CharField(
        required=False,
        help_text='Words that the text must all have, a "phrase", or a source id. Case and accents are free.',
    )
    status = serializers.ListField(child=serializers.ChoiceField(Status.choices), required=False)
    label = serializers.ChoiceField(Verdict.choices, required=False)  # type: ignore[assignment]
    since = serializers.DateField(required=False, help_text="Only posts dated this day or later.")
    until = serializers.DateField(required=False, help_text="Only posts dated this day or earlier.")
    language = serializers.CharField(required=False)
    platform = serializers.CharField(required=False)
    import_id = serializers.IntegerField(required=False, help_text="Only posts that this import added.")
    round = serializers.IntegerField(required=False, help_text="A round's number.")
    batch = serializers.IntegerField(required=False, help_text="A batch's number.")
    expert = serializers.IntegerField(required=False, help_text="The id of a member who labelled the post.")
    note = serializers.BooleanField(required=False, help_text="Only posts on which an expert left a note.")
    min_score = serializers.FloatField(required=False, help_text="By the active model, from 0 to 1.")
    max_score = serializers.FloatField(required=False)
    pattern = serializers.IntegerField(required=False, help_text="A pattern's number in the active model.")

    def to_internal_value(self, data: Any) -> Any:
        """As part of a request's body, it gives the options as they came."""
        if not isinstance(data, Mapping):
            raise serializers.ValidationError("Give the filter as an object.")
        return data
