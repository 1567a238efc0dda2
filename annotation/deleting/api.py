from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.deleting.actions import delete_study


class StudyDeletionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="The study's exact name, to show that this is meant.")


class StudyDeletion(StudyView):
    """Delete the study for good, with its posts, labels, models and releases."""

    serializer_class = StudyDeletionSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, study_id: int) -> Response:
        delete_study(by=self.member, **validated(StudyDeletionSerializer, request.data))
        return Response(status=204)
