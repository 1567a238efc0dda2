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
from modeling.evaluation.cells import FOLD_KINDS
from modeling.site import downloads
from modeling.site.api.base import ModelView, accepted
from modeling.site.experiments import request_experiment
from modeling.site.models import Experiment
from modeling.site.serializers import ExperimentDetailSerializer, ExperimentSerializer


class NewExperimentSerializer(serializers.Serializer[Any]):
    folds = serializers.ChoiceField(list(FOLD_KINDS.items()), default="stratified")


class Experiments(ModelView):
    lookup_url_kwarg = "experiment_id"

    def get_queryset(self) -> QuerySet[Experiment]:
        return Experiment.objects.finished(self.study)


class ExperimentList(Experiments, generics.ListAPIView[Experiment]):
    """The finished experiments, newest first."""

    serializer_class = ExperimentSerializer

    @extend_schema(request=NewExperimentSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Start the paper's comparison. The job's result names the `experiment`."""
        choices = validated(NewExperimentSerializer, request.data)
        return accepted(request_experiment(study=self.study, by=self.member, **choices))


class ExperimentDetail(Experiments, generics.RetrieveAPIView[Experiment]):
    """Each combination's figures and ranks, fold by fold."""

    serializer_class = ExperimentDetailSerializer


class ExperimentFile(Experiments, DownloadView):
    """One of results.csv, ranks.csv, box-plots.svg, scatter.svg and trees.svg."""

    @extend_schema(responses={(200, kind): OpenApiTypes.BINARY for kind in ("text/csv", "image/svg+xml")})
    def get(self, request: Request, study_id: int, experiment_id: int, name: str) -> HttpResponse:
        return downloads.experiment_file(self.get_object(), name)
