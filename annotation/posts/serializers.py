"""How a post and a model's opinion look in the API."""

from typing import Any

from rest_framework import serializers

from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Post, Verdict
from annotation.posts.explanation import Explanation


class VerdictField(serializers.ChoiceField):
    """A label, or null where the database has an empty string."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(Verdict.choices, allow_null=True, read_only=True, **kwargs)

    def to_representation(self, value: str) -> str | None:
        return value or None


class PostSerializer(serializers.ModelSerializer[Post]):
    label = VerdictField()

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
    reason = serializers.CharField(source="suggestion.reason", help_text="Why there is no opinion.")
    model_version = serializers.IntegerField(source="suggestion.version")
    base = serializers.FloatField(source="suggestion.base")
    patterns = PatternVoteSerializer(many=True)
