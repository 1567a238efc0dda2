"""How a post and a model's opinion look in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.codebook.book import NamedAnswers
from annotation.codebook.stored import codebook_of
from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Decision, Label, Post, Verdict
from annotation.posts.explanation import Explanation

MAX_MARKS = 10_000


class VerdictField(serializers.ChoiceField):
    """A label, or null where the database has an empty string."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(Verdict.choices, allow_null=True, read_only=True, **kwargs)

    def to_representation(self, value: str) -> Any:
        return value or None


class MarksField(serializers.ListField):
    """Marked words, as [start, end] positions in the text."""

    child = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_MARKS, **kwargs)


class AnswersField(serializers.DictField):
    """By the question's name: an option's name, a list of them, or free text."""

    child = serializers.JSONField()

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)


@extend_schema_field(AnswersField())
class StoredAnswersField(serializers.ReadOnlyField):
    def __init__(self) -> None:
        super().__init__(source="*")

    def to_representation(self, judged: Post | Label | Decision) -> NamedAnswers:
        if not judged.answers:
            return {}
        # One request has one study, so its codebook is read once.
        if "codebook" not in self.context:
            self.context["codebook"] = codebook_of(judged.study_id)  # type: ignore[index]
        return self.context["codebook"].by_name(judged.answers)


class SecondsField(serializers.FloatField):
    def __init__(self) -> None:
        super().__init__(required=False, allow_null=True, min_value=0, max_value=1e9, help_text="Time taken.")


class PostSerializer(serializers.ModelSerializer[Post]):
    label = VerdictField()  # type: ignore[assignment]
    answers = StoredAnswersField()

    class Meta:
        model = Post
        fields = (
            "id",
            "source_id",
            "text",
            "context",
            "fields",
            "platform",
            "language",
            "posted_at",
            "status",
            "label",
            "answers",
            "revision",
        )


class PatternVoteSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    sentence = serializers.CharField()
    support = serializers.SerializerMethodField()
    contribution = serializers.FloatField()

    def get_support(self, pattern: Any) -> dict[str, float]:
        return {XENOPHOBIC: pattern.support_xenophobic, NON_XENOPHOBIC: pattern.support_other}


class ExplanationSerializer(serializers.Serializer[Explanation]):
    label = VerdictField(source="suggestion.label")  # type: ignore[assignment]
    score = serializers.FloatField(source="suggestion.score", allow_null=True)
    reason = serializers.CharField(help_text="Why there is no opinion.")
    model_version = serializers.IntegerField(source="suggestion.version")
    base = serializers.FloatField(source="suggestion.base")
    patterns = PatternVoteSerializer(many=True)


class RaterLabelSerializer(serializers.ModelSerializer[Label]):
    rater = serializers.CharField()
    discipline = serializers.CharField(source="rater.group")
    marks = MarksField()
    answers = StoredAnswersField()

    class Meta:
        model = Label
        fields = ("rater", "discipline", "value", "answers", "note", "marks", "model_visible", "created_at")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    reviewer = serializers.CharField()
    answers = StoredAnswersField()

    class Meta:
        model = Decision
        fields = ("reviewer", "value", "answers", "reason", "created_at")


class CaseSerializer(serializers.Serializer[Any]):
    """A post with each rater's standing label, the latest decision and the model's opinion."""

    post = PostSerializer()
    labels = RaterLabelSerializer(many=True)
    decision = DecisionSerializer(allow_null=True)
    explanation = ExplanationSerializer(allow_null=True)
