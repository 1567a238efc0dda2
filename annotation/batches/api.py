from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, cleaned, validated
from annotation.batches import actions
from annotation.batches.forms import PLAN_DEFAULTS, STRATEGIES, PlanForm, QuestionForm, ReassignForm
from annotation.batches.progress import batches_with_progress, rounds_with_progress
from annotation.batches.questions import create_question_batches
from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.models import Batch, Round
from annotation.posts.filter_forms import FilterSerializer, checked_filter


class BatchSerializer(serializers.ModelSerializer[Batch]):
    round = serializers.IntegerField(source="round.number", read_only=True, allow_null=True)
    strategy = serializers.CharField(source="round.strategy", read_only=True, allow_null=True)
    question = serializers.SerializerMethodField(help_text="Its name, if the batch is for that one alone.")
    pending = serializers.IntegerField(read_only=True)
    labelled = serializers.IntegerField(read_only=True)
    skipped = serializers.IntegerField(read_only=True)

    class Meta:
        model = Batch
        read_only_fields = ("number", "expert", "calibration", "assisted")
        fields = (*read_only_fields, "round", "strategy", "question", "due", "pending", "labelled", "skipped")

    def get_question(self, batch: Any) -> str | None:
        questions = codebook_of(batch.study).questions if batch.question_id else ()
        return next((question.name for question in questions if question.id == batch.question_id), None)


class DealingSerializer(serializers.Serializer[Any]):
    experts = serializers.ListField(child=serializers.IntegerField(), help_text="Member ids.")
    filter = FilterSerializer(required=False, help_text="Draw only from these posts.")
    batches_each = serializers.IntegerField(required=False)
    shared_percent = serializers.IntegerField(required=False)
    raters = serializers.IntegerField(required=False)
    mix_disciplines = serializers.BooleanField(required=False)
    gold_each = serializers.IntegerField(required=False)
    due = serializers.DateField(required=False, allow_null=True)


class PlanSerializer(DealingSerializer):
    """The fields of the page "New batches", with the same defaults and limits."""

    posts = serializers.IntegerField()
    strategy = serializers.ChoiceField(STRATEGIES, required=False)
    random_percent = serializers.IntegerField(required=False)
    calibration = serializers.BooleanField(required=False)
    assisted = serializers.BooleanField(required=False)
    question = serializers.CharField(
        required=False, help_text="Deals labelled posts for this question alone."
    )


class NewBatchesSerializer(serializers.Serializer[Any]):
    batches = BatchSerializer(many=True)


class DrawnRoundSerializer(serializers.ModelSerializer[Round]):
    strategy = serializers.CharField()
    posts = serializers.IntegerField()
    by_chance = serializers.IntegerField(help_text="How many of them have a known probability.")
    labelled = serializers.IntegerField()

    class Meta:
        model = Round
        fields = (
            *("number", "created_at", "strategy", "post_filter", "spread", "model_version", "pool_size"),
            *("in_file", "taken_back", "posts", "by_chance", "labelled"),
        )


class ReassignSerializer(serializers.Serializer[Any]):
    expert = serializers.IntegerField(help_text="A member id.")


class Batches(StudyView):
    serializer_class = BatchSerializer
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Batch]:
        return batches_with_progress(self.study)


class BatchList(Batches, generics.ListAPIView[Batch]):
    """The batches and their progress."""

    @extend_schema(request=PlanSerializer, responses={201: NewBatchesSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Draw a round of unlabelled posts, and deal it out to experts."""
        given = validated(PlanSerializer, request.data)
        form = (QuestionForm if "question" in given else PlanForm)(PLAN_DEFAULTS | given, self.study)
        if unfit := given.keys() - {*form.fields, "filter"}:
            raise Refused(f"“{min(unfit)}” does not go with batches for one question.")
        question = cleaned(form).get("question")
        plan = form.plan(post_filter=checked_filter(self.study, given.get("filter", {})))
        if question:
            return made_response(create_question_batches(by=self.member, question=question, plan=plan))
        return made_response(actions.create_batches(by=self.member, plan=plan))


def made_response(made: list[Batch]) -> Response:
    batches = batches_with_progress(made[0].study).filter(number__range=(made[0].number, made[-1].number))
    return Response(NewBatchesSerializer({"batches": batches}).data, status=201)


class RoundList(StudyView, generics.ListAPIView[Round]):
    """How each round's posts were drawn. An export gives each post's round, rule and probability."""

    serializer_class = DrawnRoundSerializer

    def get_queryset(self) -> QuerySet[Round]:
        return rounds_with_progress(self.study)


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
