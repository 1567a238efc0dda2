from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import OVERSEERS
from annotation.agreement.report import agreement_for
from annotation.api.views import StudyView, validated


class FiguresSerializer(serializers.Serializer[Any]):
    posts = serializers.IntegerField(help_text="Posts on which the raters can be compared.")
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's alpha.")
    fleiss = serializers.FloatField(allow_null=True, help_text="Fleiss' kappa.")
    ac1 = serializers.FloatField(allow_null=True, help_text="Gwet's AC1.")
    observed = serializers.FloatField(allow_null=True, help_text="Raw agreement.")
    prevalence = serializers.FloatField(allow_null=True, help_text="The xenophobic share of their labels.")


class ComparisonSerializer(FiguresSerializer):
    first = serializers.CharField()
    second = serializers.CharField()
    cohen = serializers.FloatField(allow_null=True, help_text="Cohen's kappa. Null within a group.")


class CalibrationRoundSerializer(FiguresSerializer):
    number = serializers.IntegerField()
    date = serializers.DateField()


def interval_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(), min_length=2, max_length=2, allow_null=True, help_text="At 95%."
    )


class OptionFiguresSerializer(serializers.Serializer[Any]):
    option = serializers.CharField()
    share = serializers.FloatField(help_text="Of the answers on shared posts.")
    alpha = serializers.FloatField(allow_null=True, help_text="On choosing this option or not.")
    alpha_interval = interval_field()
    observed = serializers.FloatField()


class ConfusionSerializer(serializers.Serializer[Any]):
    first = serializers.CharField()
    second = serializers.CharField()
    posts = serializers.IntegerField(help_text="On which one rater chose the first, and another the second.")


class RateShareSerializer(serializers.Serializer[Any]):
    option = serializers.CharField()
    share = serializers.FloatField()
    interval = interval_field()


class RateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    group = serializers.CharField()
    posts = serializers.IntegerField()
    shares = RateShareSerializer(many=True)


class QuestionSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(required=False, help_text="The name of a question of the codebook.")


class AgreementSerializer(FiguresSerializer):
    question = serializers.CharField(allow_null=True)
    metric = serializers.ChoiceField(["nominal", "ordinal"], help_text="Of alpha.")
    alpha_interval = interval_field()
    alpha_nominal = serializers.FloatField(allow_null=True, help_text="Differs from alpha only on a scale.")
    options = OptionFiguresSerializer(many=True)
    confusions = ConfusionSerializer(many=True)
    rater_rates = RateSerializer(many=True)
    group_rates = RateSerializer(many=True)
    group_sentence = serializers.CharField(allow_blank=True, help_text="The clearest gap between two groups.")
    raters = serializers.IntegerField()
    sentence = serializers.CharField()
    pairs = ComparisonSerializer(many=True)
    disciplines = ComparisonSerializer(many=True)
    rounds = CalibrationRoundSerializer(many=True)
    posts_left_out = serializers.IntegerField(help_text="Labelled posts that you have yet to label yourself.")


class AgreementDetail(StudyView):
    """Agreement on each rater's first blind label. A figure that is undefined for the data is null."""

    roles = OVERSEERS
    serializer_class = AgreementSerializer

    @extend_schema(parameters=[QuestionSerializer])
    def get(self, request: Request, study_id: int) -> Response:
        asked = validated(QuestionSerializer, request.query_params)
        return Response(agreement_for(self.member, **asked).as_dict())
