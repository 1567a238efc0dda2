"""How a post and a model's opinion look in the API."""

from typing import Any

from rest_framework import serializers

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


class SecondsField(serializers.FloatField):
    def __init__(self) -> None:
        super().__init__(required=False, allow_null=True, min_value=0, max_value=1e9, help_text="Time taken.")


class PostSerializer(serializers.ModelSerializer[Post]):
    label = VerdictField()  # type: ignore[assignment]

    class Meta:
        model = Post
        fields = (
            "id",
            "source_id",
            "text",
            "platform",
            "language",
            "posted_at",
            "status",
            "label",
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

    class Meta:
        model = Label
        fields = ("rater", "discipline", "value", "note", "marks", "model_visible", "created_at")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    reviewer = serializers.CharField()

    class Meta:
        model = Decision
        fields = ("reviewer", "value", "reason", "created_at")


class CaseSerializer(serializers.Serializer[Any]):
    """A post with each rater's standing label, the latest decision and the model's opinion."""

    post = PostSerializer()
    labels = RaterLabelSerializer(many=True)
    decision = DecisionSerializer(allow_null=True)
    explanation = ExplanationSerializer(allow_null=True)
