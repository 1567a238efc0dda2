from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.api.views import StudyView, validated
from annotation.exporting.actions import FORMATS, export_study
from annotation.exporting.responses import attachment
from annotation.exporting.table import Selection
from annotation.posts.filter_forms import FilterSerializer, checked_filter, is_filter_option

FILE_RESPONSES = {
    **{(200, format.content_type.split(";")[0]): OpenApiTypes.BINARY for format in FORMATS.values()},
    (200, "application/json"): {"type": "array", "items": {"type": "object"}},
}


class ExportQuerySerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(FORMATS), default="jsonl")
    features = serializers.BooleanField(default=False)
    themes = serializers.BooleanField(default=False)
    explanations = serializers.BooleanField(default=False)


class DownloadView(StudyView):
    """An endpoint that answers with a file, whichever type the client says it accepts."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


class Export(DownloadView):
    """The study's posts with their labels, as one streamed file."""

    @extend_schema(parameters=[ExportQuerySerializer, FilterSerializer], responses=FILE_RESPONSES)
    def get(self, request: Request, study_id: int) -> StreamingHttpResponse:
        query = request.query_params
        choices = validated(
            ExportQuerySerializer,
            {name: query[name] for name in query if not is_filter_option(name) and query[name]},
        )
        format = choices.pop("format")
        selection = Selection(checked_filter(self.study, query), **choices)
        return attachment(export_study(study=self.study, by=self.member, format=format, selection=selection))
