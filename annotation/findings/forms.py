from typing import Any

from django import forms

from annotation.batches.forms import RoundForm
from annotation.batches.plan import MAX_POSTS
from annotation.batches.upkeep import PERIODS
from annotation.findings.asking import LEAST_MARGIN, MOST_MARGIN, Aim, groupings_of
from annotation.models import Study
from annotation.posts.filters import PostFilter

USUAL_MARGIN = 2


class MeasuringForm(RoundForm):
    margin = forms.FloatField(
        label="Precise to ± points",
        required=False,
        min_value=LEAST_MARGIN,
        max_value=MOST_MARGIN,
        help_text="2 gives an answer like “20%, from 18% to 22%”. 1 takes four times the labels.",
    )
    by = forms.ChoiceField(label="For", required=False)
    posts = forms.IntegerField(
        label="Posts at most (optional)", required=False, min_value=1, max_value=MAX_POSTS
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, study)
        groupings = [*zip(PERIODS, PERIODS, strict=True), *groupings_of(study)]
        choices = [("", "the posts as a whole"), *((by, f"each {name}") for by, name in groupings)]
        self.fields["by"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["margin"] or self.cleaned_data["posts"]):
            self.add_error("margin", "Say how precise the answer must be, or how many posts to draw.")

    def aim(self, post_filter: PostFilter) -> Aim:
        return Aim(
            post_filter=post_filter, **{name: self.cleaned_data[name] for name in ("by", "margin", "posts")}
        )
