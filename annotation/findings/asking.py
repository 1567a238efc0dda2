"""What a person asks of the findings. One form checks it for the page, the API and the command."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django import forms

from annotation.agreement.report import comparable_questions
from annotation.batches.upkeep import OWN_COLUMNS, PERIODS
from annotation.codebook.book import Option, Question
from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.models import Study
from annotation.posts.filter_forms import day_field
from annotation.posts.filters import FIELD_PREFIX, PostFilter

LEAST_MARGIN, MOST_MARGIN = 0.1, 25


@dataclass(frozen=True, kw_only=True)
class Asked:
    post_filter: PostFilter = field(default_factory=PostFilter)
    # Any grouping that `Census.grouping` knows, and beside it a line by week or month.
    by: str = ""
    period: str = ""
    # Compare the posts before this day with the others, and one value of `by` with another.
    event: date | None = None
    first: str = ""
    second: str = ""
    # Gives each option's share. With an option, every figure is of that and not of being xenophobic.
    question: Question | None = None
    option: Option | None = None


@dataclass(frozen=True, kw_only=True)
class Aim:
    post_filter: PostFilter = field(default_factory=PostFilter)
    # Each week, month or value of a field. Empty for the posts as a whole.
    by: str = ""
    # Half the interval's width, in percentage points, and the most posts to draw. One of them is enough.
    margin: float | None = None
    posts: int | None = None


def groupings_of(study: Study) -> list[tuple[str, str]]:
    """As choices. A field keeps its plain name, unless a built-in grouping has that."""
    built_in = (*PERIODS, *OWN_COLUMNS)
    fields = [(FIELD_PREFIX * (name in built_in) + name, name) for name in study.field_names]
    return [*fields, *((name, name) for name in OWN_COLUMNS)]


class AskedForm(forms.Form):
    period = forms.ChoiceField(label="By", choices=[(name, name) for name in PERIODS], required=False)
    by = forms.CharField(label="By", required=False, strip=False)
    event = day_field("Before and after")
    first = forms.CharField(label="One group", required=False, strip=False)
    second = forms.CharField(label="Another group", required=False, strip=False)
    question = forms.CharField(label="Question", required=False)
    option = forms.CharField(required=False)

    def __init__(self, data: Mapping[str, Any], study: Study) -> None:
        super().__init__(data)
        self.study = study

    def clean(self) -> None:
        given = self.cleaned_data
        if bool(given.get("first")) != bool(given.get("second")) or (
            given.get("first") and not given.get("by")
        ):
            self.add_error(None, "To compare groups, say what to group by, and name two of the groups.")
        elif given.get("first") and given["first"] == given["second"]:
            self.add_error(None, "Choose two different groups to compare.")
        name, option = given.get("question"), given.get("option")
        given["question"] = question = codebook_of(self.study).question_named(name) if name else None
        given["option"] = question.option_named(option) if question and option else None
        if (name or option) and not (question and question.options):
            known = ", ".join(question.name for question in comparable_questions(self.study)) or "none yet"
            self.add_error(None, f"Name a question of the codebook that has options. Those are: {known}.")
        elif question and option and not given["option"]:
            self.add_error(None, f"“{option}” is not an option of “{question.name}”.")

    def asked(self, post_filter: PostFilter) -> Asked:
        if not self.is_valid():
            raise Refused(" ".join(str(problem) for problems in self.errors.values() for problem in problems))
        return Asked(post_filter=post_filter, **self.cleaned_data)
