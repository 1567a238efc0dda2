from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import OVERSEERS
from annotation.api.views import validated
from annotation.exporting.api import DownloadView
from annotation.models import Verdict
from annotation.posts.serializers import ExplanationSerializer
from modeling.site import downloads
from modeling.site.api.base import ModelView
from modeling.site.models import Version, VersionPattern
from modeling.site.patterns import MAX_SEARCH_LENGTH, SORTS, find_patterns
from modeling.site.predicting import MAX_TRIED_LENGTH, try_text
from modeling.site.serializers import PatternSerializer


class PatternQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(required=False, allow_blank=True, max_length=MAX_SEARCH_LENGTH)
    label = serializers.ChoiceField(Verdict.values, required=False)  # type: ignore[assignment]
    sort = serializers.ChoiceField(list(SORTS), required=False)
    not_in = serializers.IntegerField(
        required=False, min_value=1, help_text="Only the patterns that the version with this number lacks."
    )


class Patterns(ModelView):
    def get_queryset(self) -> QuerySet[VersionPattern]:
        query = validated(PatternQuerySerializer, self.request.query_params)
        if "not_in" in query:
            query["not_in"] = get_object_or_404(Version.objects.of(self.study), number=query["not_in"])
        return find_patterns(self.version(), **query)


@extend_schema(parameters=[PatternQuerySerializer])
class PatternList(Patterns, generics.ListAPIView[VersionPattern]):
    """A version's patterns. For the active one, `posts/?pattern=NUMBER` lists the posts that match."""

    serializer_class = PatternSerializer


class PatternsFile(Patterns, DownloadView):
    """The same as CSV."""

    @extend_schema(parameters=[PatternQuerySerializer], responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int, number: int) -> HttpResponse:
        return downloads.patterns_file(self.version(), self.get_queryset())


class TriedTextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_TRIED_LENGTH, allow_blank=True, trim_whitespace=False)


class TryText(ModelView):
    """The active model's opinion on any text. Nothing is stored."""

    write_roles = OVERSEERS

    @extend_schema(request=TriedTextSerializer, responses=ExplanationSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        explanation = try_text(by=self.member, **validated(TriedTextSerializer, request.data))
        return Response(ExplanationSerializer(explanation).data)
