from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import OVERSEERS
from annotation.agreement.report import agreement_for
from annotation.api.views import StudyView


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
    cohen = serializers.FloatField(allow_null=True, help_text="Cohen's kappa. Null within a discipline.")


class CalibrationRoundSerializer(FiguresSerializer):
    number = serializers.IntegerField()
    date = serializers.DateField()


class AgreementSerializer(FiguresSerializer):
    alpha_interval = serializers.ListField(
        child=serializers.FloatField(), min_length=2, max_length=2, allow_null=True, help_text="At 95%."
    )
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

    def get(self, request: Request, study_id: int) -> Response:
        return Response(agreement_for(self.member).as_dict())
