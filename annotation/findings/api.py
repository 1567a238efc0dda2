"""The modules that load NumPy are imported inside the views, so that the web process starts light."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import OVERSEERS
from annotation.api.views import StudyView, cleaned, validated
from annotation.batches.api import DealingSerializer, NewBatchesSerializer, made_response
from annotation.batches.forms import PLAN_DEFAULTS
from annotation.batches.upkeep import PERIODS
from annotation.findings.asking import Aim, Asked, AskedForm
from annotation.findings.forms import MeasuringForm
from annotation.findings.views import download
from annotation.models import Study
from annotation.posts.filter_forms import FilterSerializer, checked_filter

BY_HELP = "week, month, platform, language, or the name of a field."


def two_ends(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, **options)


class AskedSerializer(FilterSerializer):
    by = serializers.CharField(required=False, help_text=f"Fills `groups`. {BY_HELP}")
    period = serializers.ChoiceField(PERIODS, required=False, help_text="Fills `timeline`.")
    event = serializers.DateField(required=False, help_text="Compares before and after it.")
    first = serializers.CharField(required=False, help_text="With `second`: two values of `by` to compare.")
    second = serializers.CharField(required=False)
    question = serializers.CharField(required=False, help_text="Fills `options`, for this question's name.")
    option = serializers.CharField(required=False, help_text="Measures this answer, not the label.")


class AskedFileSerializer(AskedSerializer):
    file = serializers.CharField(
        required=False,
        help_text="report.html by default. Or share, time, groups, comparison-1, options, themes, patterns, "
        "with .svg or .csv.",
    )
    with_text = serializers.BooleanField(required=False, help_text="Puts example posts into the report.")


class EstimateSerializer(serializers.Serializer[Any]):
    posts = serializers.IntegerField(help_text="The posts that the share is of.")
    share = serializers.FloatField(allow_null=True, help_text="Null where there is too little to say.")
    interval = two_ends(help_text="95%. For a count, the least and the most that the share can be.")
    number = serializers.IntegerField(allow_null=True)
    number_interval = two_ends()
    counted = serializers.BooleanField(help_text="True where nearly every post has a label.")
    labelled = serializers.IntegerField()
    drawn = serializers.IntegerField(help_text="Labelled posts that were drawn with a known probability.")
    uncovered = serializers.IntegerField(help_text="Posts that no round has covered. No share includes them.")
    unsettled = serializers.IntegerField(help_text="Posts that were skipped, or are in dispute.")
    unsettled_range = two_ends(help_text="The share if none of those were xenophobic, and if all were.")


class GroupEstimateSerializer(EstimateSerializer):
    value = serializers.CharField(allow_null=True)


class OptionEstimateSerializer(GroupEstimateSerializer):
    share_of_asked = serializers.FloatField(allow_null=True, help_text="Of the posts that get the question.")
    interval_of_asked = two_ends()


class DifferenceSerializer(serializers.Serializer[Any]):
    groups = GroupEstimateSerializer(many=True)
    difference = serializers.FloatField(allow_null=True, help_text="The second's share less the first's.")
    interval = two_ends()
    sentence = serializers.CharField()


class TraitSerializer(serializers.Serializer[Any]):
    reads = serializers.CharField()
    share = serializers.FloatField(help_text="Of the xenophobic posts.")
    interval = two_ends()
    by_span = serializers.ListField(child=serializers.FloatField(allow_null=True))
    examples = serializers.ListField(child=serializers.IntegerField(), help_text="Post ids.")


class ModelReadingSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    posts = serializers.IntegerField(help_text="The labelled posts that were read.")
    spans = serializers.ListField(child=serializers.CharField(), help_text="Runs of the `period`.")
    themes = TraitSerializer(many=True)
    patterns = TraitSerializer(many=True)


class FindingsSerializer(EstimateSerializer):
    sentence = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())
    rounds = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those that the estimate uses."
    )
    groups = GroupEstimateSerializer(many=True)
    timeline = GroupEstimateSerializer(many=True)
    comparisons = DifferenceSerializer(many=True)
    options = OptionEstimateSerializer(many=True)
    model_reading = ModelReadingSerializer(allow_null=True)


class AimSerializer(serializers.Serializer[Any]):
    margin = serializers.FloatField(help_text="± so many points.")
    by = serializers.CharField(required=False, help_text=BY_HELP)


class NeedSerializer(serializers.Serializer[Any]):
    posts = serializers.IntegerField(help_text="How many the round would draw.")
    available = serializers.IntegerField()
    groups = serializers.IntegerField()


class MeasuringSerializer(DealingSerializer):
    margin = serializers.FloatField(required=False, help_text="± so many points.")
    by = serializers.CharField(required=False, help_text=BY_HELP)
    posts = serializers.IntegerField(required=False, help_text="How many to draw; with a margin, at most.")


def asked_in(request: Request, study: Study) -> Asked:
    return AskedForm(request.query_params, study).asked(checked_filter(study, request.query_params))


class FindingsDetail(StudyView):
    roles = OVERSEERS

    @extend_schema(parameters=[AskedSerializer], responses=FindingsSerializer)
    def get(self, request: Request, study_id: int) -> Response:
        """How many of the posts are xenophobic, estimated from those that were drawn by chance."""
        from annotation.findings.results import findings_for, note_shown

        findings = findings_for(self.member, asked_in(request, self.study))
        note_shown(self.member, findings)
        return Response(findings.as_dict())


class FindingsFile(StudyView):
    roles = OVERSEERS

    @extend_schema(parameters=[AskedFileSerializer], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int) -> HttpResponse:
        """The report, or one figure, as the page Findings gives it."""
        from annotation.findings.results import findings_for

        given = request.query_params
        with_text = serializers.BooleanField().to_internal_value(given.get("with_text") or False)
        findings = findings_for(self.member, asked_in(request, self.study)).with_defaults()
        return download(self.member, findings, given.get("file") or "report.html", with_text)


class MeasuringRound(StudyView):
    @extend_schema(parameters=[AimSerializer, FilterSerializer], responses=NeedSerializer)
    def get(self, request: Request, study_id: int) -> Response:
        """How many posts a measuring round needs for this precision."""
        from annotation.findings.measuring import Design

        given = request.query_params
        aim = validated(AimSerializer, {name: given[name] for name in ("margin", "by") if given.get(name)})
        design = Design(self.study, Aim(post_filter=checked_filter(self.study, given), **aim))
        return Response({"posts": design.count, "available": design.stock.size, "groups": design.group_count})

    @extend_schema(request=MeasuringSerializer, responses={201: NewBatchesSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Draw a measuring round, and deal it out to experts."""
        from annotation.findings.measuring import create_measuring_round

        given = validated(MeasuringSerializer, request.data)
        form = MeasuringForm(PLAN_DEFAULTS | given, self.study)
        cleaned(form)
        aim = form.aim(checked_filter(self.study, given.get("filter", {})))
        return made_response(create_measuring_round(by=self.member, aim=aim, plan=form.plan()))
