"""How versions, patterns and experiments look in the API and in the commands' JSON."""

from typing import Any

from rest_framework import serializers

from annotation.posts.serializers import PatternVoteSerializer
from modeling.site.models import Experiment, Version


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField()
    low = serializers.FloatField(help_text="The lower end of the 95% interval.")
    high = serializers.FloatField()


class VersionSerializer(serializers.ModelSerializer[Version]):
    active = serializers.SerializerMethodField()
    labels = serializers.IntegerField(source="label_count", help_text="How many posts it learned from.")
    patterns = serializers.IntegerField(source="pattern_count")
    metrics = serializers.DictField(child=EstimateSerializer(), help_text="Cross-validated.")

    class Meta:
        model = Version
        fields: tuple[str, ...] = (
            "number",
            "active",
            "created_at",
            "recipe",
            "labels",
            "patterns",
            "metrics",
            "automatic",
            "compared_with",
            "shortfall",
            "feature_version",
        )

    def get_active(self, version: Version) -> bool:
        return version.number == version.study.model_version


class VersionDetailSerializer(VersionSerializer):
    class Meta(VersionSerializer.Meta):
        fields = (*VersionSerializer.Meta.fields, "settings", "report")


class PatternSerializer(PatternVoteSerializer):
    key = serializers.CharField(help_text="The same in every version. A ban names it.")
    items = serializers.ListField(child=serializers.CharField())
    label = serializers.CharField(help_text="The label that it votes for.")  # type: ignore[assignment]
    evidence = serializers.DictField(
        help_text="Its `posts` and `intervals` by label, and its `folds` of five."
    )


class ExperimentSerializer(serializers.ModelSerializer[Experiment]):
    labels = serializers.IntegerField(source="label_count")

    class Meta:
        model = Experiment
        fields: tuple[str, ...] = ("id", "folds", "labels", "finished_at", "failures")


class ExperimentDetailSerializer(ExperimentSerializer):
    class Meta(ExperimentSerializer.Meta):
        fields = (*ExperimentSerializer.Meta.fields, "summary", "tree_search")
