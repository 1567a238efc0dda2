from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import validated
from annotation.exporting.api import DownloadView
from annotation.exporting.responses import attachment
from annotation.importing.options import ENCODINGS
from annotation.jobs.api import JobSerializer
from annotation.models import Role
from modeling.site import judging
from modeling.site.api.base import ModelView, accepted
from modeling.site.versions import chosen_version


class FileToJudgeSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    version = serializers.IntegerField(
        default=None, min_value=1, max_value=10**9, help_text="By default, the active one."
    )
    text_column = serializers.CharField(required=False)
    sheet = serializers.CharField(required=False)
    encoding = serializers.ChoiceField(list(ENCODINGS), required=False)
    no_header = serializers.BooleanField(default=False)
    plain_quotes = serializers.BooleanField(default=False)


class JudgedFileQuerySerializer(serializers.Serializer[Any]):
    exact = serializers.BooleanField(
        default=False, help_text="Leave out the guards that a spreadsheet needs."
    )


class JudgedFiles(ModelView):
    roles = (Role.ADMIN,)
    parser_classes = [MultiPartParser]

    @extend_schema(request=FileToJudgeSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Have a version judge posts that do not join the study. The job's result names the `file`."""
        choices = validated(FileToJudgeSerializer, request.data)
        version = chosen_version(self.study, choices.pop("version"))
        file = judging.request_opinions_on_upload(
            version=version, by=self.member, upload=choices.pop("file"), **choices
        )
        assert file.job
        return accepted(file.job)


class JudgedFileDetail(ModelView, DownloadView):
    roles = (Role.ADMIN,)

    @extend_schema(parameters=[JudgedFileQuerySerializer], responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int, file_id: int) -> StreamingHttpResponse:
        """The file's own columns and the opinions, as CSV. It is kept for a day."""
        file = get_object_or_404(self.study.judged_files, id=file_id)
        query = validated(JudgedFileQuerySerializer, request.query_params)
        return attachment(judging.judged_download(file, reader=self.member, **query))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, study_id: int, file_id: int) -> Response:
        """Delete it now."""
        judging.discard(get_object_or_404(self.study.judged_files, id=file_id))
        return Response(status=204)
