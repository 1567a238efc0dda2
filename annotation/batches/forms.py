from dataclasses import MISSING, fields
from typing import Any

from django import forms

from annotation.batches.plan import MAX_BATCHES_EACH, MAX_POSTS, Plan
from annotation.codebook.book import Question
from annotation.codebook.stored import codebook_of
from annotation.models import NO_GROUP, Batch, Member, Round, Study
from annotation.people.members import experts_of

PLAN_DEFAULTS = {field.name: field.default for field in fields(Plan) if field.default is not MISSING}
# A measuring round has a page of its own.
STRATEGIES = [choice for choice in Round.Strategy.choices if choice[0] != Round.Strategy.MEASURING]


class DealingForm(forms.Form):
    """Who labels the posts."""

    experts = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose at least one expert."}
    )
    batches_each = forms.IntegerField(
        label="Batches for each expert", min_value=1, max_value=MAX_BATCHES_EACH
    )
    shared_percent = forms.IntegerField(
        label="Shared posts (%)",
        min_value=0,
        max_value=100,
        help_text="These go to several experts, to measure agreement.",
    )
    raters = forms.IntegerField(label="Experts for a shared post", min_value=2, max_value=100)
    mix_disciplines = forms.BooleanField(label="A shared post goes to different groups", required=False)
    due = forms.DateField(
        label="Due date (optional)", required=False, widget=forms.DateInput({"type": "date"})
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        self.candidates = {str(expert.id): expert for expert in experts_of(study)}
        self.fields["experts"].choices = [  # type: ignore[attr-defined]
            (key, expert.name if expert.group == NO_GROUP else f"{expert.name} ({expert.group})")
            for key, expert in self.candidates.items()
        ]

    def clean_experts(self) -> list[Member]:
        return [expert for key, expert in self.candidates.items() if key in self.cleaned_data["experts"]]

    def plan(self, **more: Any) -> Plan:
        parts = {field.name for field in fields(Plan)}
        return Plan(**{name: value for name, value in (self.cleaned_data | more).items() if name in parts})


class RoundForm(DealingForm):
    gold_each = forms.IntegerField(
        label="Gold posts in each batch",
        min_value=0,
        max_value=100,
        help_text="Posts with a known answer, mixed in unmarked to check each expert's accuracy.",
    )
    # The newest round when the page was opened, so that sending it twice makes one round.
    after_round = forms.IntegerField(required=False, widget=forms.HiddenInput)


class PlanForm(RoundForm):
    posts = forms.IntegerField(label="Posts to hand out", min_value=1, max_value=MAX_POSTS)
    strategy = forms.ChoiceField(label="Which posts", choices=STRATEGIES)
    random_percent = forms.IntegerField(
        label="Drawn at random anyway (%)",
        min_value=5,
        max_value=100,
        help_text="When the model chooses. Only these posts say anything about those that stay unlabelled.",
    )
    calibration = forms.BooleanField(
        label="Calibration round",
        required=False,
        help_text="Every expert gets the same posts, in one batch. Try 30 before the real work starts.",
    )
    assisted = forms.BooleanField(
        label="Show the model's opinion before the expert chooses",
        required=False,
        help_text="It pulls labels toward the model, so these labels do not count in agreement.",
    )


class QuestionForm(DealingForm):
    question = forms.ChoiceField(label="Question")
    posts = PlanForm.base_fields["posts"]
    # Likewise, the newest batch.
    after_batch = forms.IntegerField(required=False)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, study)
        self.questions = {question.name: question for question in codebook_of(study).in_use}
        choices = [(name, question.text) for name, question in self.questions.items()]
        self.fields["question"].choices = choices  # type: ignore[attr-defined]

    def clean_question(self) -> Question:
        return self.questions[self.cleaned_data["question"]]


def dealing_defaults(study: Study) -> dict[str, Any]:
    experts = [expert.id for expert in experts_of(study)]
    return PLAN_DEFAULTS | {"experts": experts, "after_round": study.rounds.count()}


class DueDateForm(forms.Form):
    due = forms.DateField(label="Due date", required=False, widget=forms.DateInput({"type": "date"}))


class ReassignForm(forms.Form):
    expert = forms.ModelChoiceField(Member.objects.none(), label="Give them to", empty_label=None)

    def __init__(self, data: Any, batch: Batch) -> None:
        super().__init__(data)
        self.fields["expert"].queryset = experts_of(batch.study).exclude(id=batch.expert_id)  # type: ignore[attr-defined]
