from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import OVERSEERS
from annotation.api.views import StudyView
from annotation.dashboard.overview import overview_of
from annotation.findings.api import two_ends


class ShareSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    total = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)


class PostCountsSerializer(serializers.Serializer[Any]):
    total = serializers.IntegerField()
    labelled = serializers.IntegerField(help_text="Final, provisional or disputed.")
    xenophobic = serializers.IntegerField(help_text="Final or provisional.")
    non_xenophobic = serializers.IntegerField()
    xenophobic_share = serializers.FloatField(
        allow_null=True,
        help_text="Of all the posts, as in the findings. Null until rounds allow an estimate.",
    )
    xenophobic_interval = two_ends(source="estimate.interval")
    provisional = serializers.IntegerField()
    disputed = serializers.IntegerField()
    backlog = serializers.IntegerField(help_text="Provisional or disputed.")
    duplicates = serializers.IntegerField(help_text="Near-copies, which no other figure but `total` counts.")


class DaySerializer(serializers.Serializer[Any]):
    date = serializers.DateField()
    labels = serializers.IntegerField()
    labels_so_far = serializers.IntegerField()


class OverdueBatchSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    expert = serializers.CharField()
    due = serializers.DateField()
    pending = serializers.IntegerField()


class WorkSerializer(serializers.Serializer[Any]):
    progress = ShareSerializer(help_text="Posts labelled or skipped, of those handed out.")
    pending = serializers.IntegerField()
    labels_a_day = serializers.FloatField(help_text="Over the last two weeks.")
    seconds_a_label = serializers.FloatField(allow_null=True)
    finish = serializers.DateField(allow_null=True, help_text="When the pending posts are done at this pace.")


class ExpertFiguresSerializer(WorkSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    discipline = serializers.CharField()
    active = serializers.BooleanField(help_text="False for a former expert, or a rater from a file.")
    gold = ShareSerializer(help_text="Right first answers on posts with a known label.")
    overturned = ShareSerializer(help_text="Labels that a reviewer contradicted, of those reviewed.")


class OverviewSerializer(WorkSerializer):
    posts = PostCountsSerializer()
    days = DaySerializer(many=True)
    overdue = OverdueBatchSerializer(many=True)
    experts = ExpertFiguresSerializer(many=True)


class OverviewDetail(StudyView):
    """Where the study stands: progress, pace, class balance, backlog and each expert's figures."""

    roles = OVERSEERS
    serializer_class = OverviewSerializer

    def get(self, request: Request, study_id: int) -> Response:
        return Response(OverviewSerializer(overview_of(self.member)).data)
