from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import validated
from annotation.exporting.api import DownloadView
from annotation.jobs.api import JobSerializer
from annotation.models import Role
from modeling.site import downloads
from modeling.site.activation import request_activation
from modeling.site.api.base import ModelView, accepted
from modeling.site.models import RECIPE_CHOICES, Version
from modeling.site.serializers import VersionDetailSerializer, VersionSerializer
from modeling.site.training import request_training


class TrainingSerializer(serializers.Serializer[Any]):
    recipe = serializers.ChoiceField(list(RECIPE_CHOICES.items()), required=False)


class Training(ModelView):
    """Train a model and activate it. The job's result names the `version`."""

    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        choices = validated(TrainingSerializer, request.data)
        return accepted(request_training(study=self.study, by=self.member, **choices))


class VersionList(ModelView, generics.ListAPIView[Version]):
    """The study's models, newest first."""

    serializer_class = VersionSerializer

    def get_queryset(self) -> QuerySet[Version]:
        return Version.objects.of(self.study).defer("report", "settings").prefetch_related("study")


class VersionDetail(ModelView, generics.RetrieveAPIView[Version]):
    """A version with its settings and its full report."""

    serializer_class = VersionDetailSerializer

    def get_object(self) -> Version:
        return self.version()


class Activation(ModelView):
    """Score every post with this version, then make it the active one."""

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, number: int) -> Response:
        return accepted(request_activation(version=self.version(), by=self.member))


class ModelFile(ModelView, DownloadView):
    """The model as JSON, which `modeling.recipes.Model.load` reads."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, study_id: int, number: int) -> HttpResponse:
        return downloads.model_file(self.version())


class LabelsFile(ModelView, DownloadView):
    """The labels that the version learned from, with each post's held-out score."""

    roles = (Role.ADMIN,)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int, number: int) -> HttpResponse:
        return downloads.labels_file(self.version(), self.member)
