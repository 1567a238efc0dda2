from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, cleaned, validated
from annotation.batches import actions
from annotation.batches.forms import PLAN_DEFAULTS, PlanForm, ReassignForm
from annotation.batches.plan import Plan
from annotation.batches.progress import batches_with_progress
from annotation.models import Batch


class BatchSerializer(serializers.ModelSerializer[Batch]):
    pending = serializers.IntegerField(read_only=True)
    labelled = serializers.IntegerField(read_only=True)
    skipped = serializers.IntegerField(read_only=True)

    class Meta:
        model = Batch
        read_only_fields = ("number", "expert", "strategy", "calibration", "assisted")
        fields = (*read_only_fields, "due", "pending", "labelled", "skipped")


class PlanSerializer(serializers.Serializer[Any]):
    """The fields of the page "New batches", with the same defaults and limits."""

    experts = serializers.ListField(child=serializers.IntegerField(), help_text="Member ids.")
    posts = serializers.IntegerField()
    batches_each = serializers.IntegerField(required=False)
    shared_percent = serializers.IntegerField(required=False)
    raters = serializers.IntegerField(required=False)
    mix_disciplines = serializers.BooleanField(required=False)
    strategy = serializers.ChoiceField(Batch.Strategy.choices, required=False)
    random_percent = serializers.IntegerField(required=False)
    gold_each = serializers.IntegerField(required=False)
    calibration = serializers.BooleanField(required=False)
    assisted = serializers.BooleanField(required=False)
    due = serializers.DateField(required=False, allow_null=True)


class RoundSerializer(serializers.Serializer[Any]):
    batches = BatchSerializer(many=True)


class ReassignSerializer(serializers.Serializer[Any]):
    expert = serializers.IntegerField(help_text="A member id.")


class Batches(StudyView):
    serializer_class = BatchSerializer
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Batch]:
        return batches_with_progress(self.study)


class BatchList(Batches, generics.ListAPIView[Batch]):
    """The batches and their progress."""

    @extend_schema(request=PlanSerializer, responses={201: RoundSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Deal unlabelled posts out to experts."""
        form = PlanForm(PLAN_DEFAULTS | validated(PlanSerializer, request.data), self.study)
        made = actions.create_batches(by=self.member, plan=Plan(**cleaned(form)))
        batches = self.get_queryset().filter(id__in=[batch.id for batch in made])
        return Response(RoundSerializer({"batches": batches}).data, status=201)


class BatchDetail(Batches, generics.RetrieveUpdateDestroyAPIView[Batch]):
    """PATCH sets the due date. DELETE takes back the unfinished posts; labels stay."""

    http_method_names = ["get", "patch", "delete"]

    def perform_update(self, serializer: Any) -> None:
        due = serializer.validated_data.get("due", serializer.instance.due)
        actions.set_due_date(batch=serializer.instance, due=due, by=self.member)

    def perform_destroy(self, instance: Batch) -> None:
        actions.take_back(batches=Batch.objects.filter(id=instance.id), by=self.member)


class BatchReassign(Batches):
    @extend_schema(request=ReassignSerializer, responses={201: BatchSerializer})
    def post(self, request: Request, study_id: int, number: int) -> Response:
        """Give a batch's unfinished and skipped posts to another expert, as a new batch."""
        batch = self.get_object()
        form = ReassignForm(validated(ReassignSerializer, request.data), batch)
        moved = actions.reassign(batch=batch, by=self.member, **cleaned(form))
        return Response(BatchSerializer(self.get_queryset().get(id=moved.id)).data, status=201)
