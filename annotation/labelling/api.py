from typing import Any
from uuid import uuid4

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.labelling.actions import MAX_NOTE_LENGTH, AlreadyLabelled, save_label
from annotation.labelling.history import own_labels
from annotation.labelling.queue import FETCHED_AHEAD, next_posts, work_of
from annotation.models import Choice, Label, Role
from annotation.posts.blindness import note_seen
from annotation.posts.serializers import AnswersField, MarksField, SecondsField, StoredAnswersField


class QueuedPostSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    text = serializers.CharField()
    context = serializers.CharField(allow_blank=True, help_text="The post that it answers or quotes.")  # type: ignore[assignment]
    batch = serializers.IntegerField()
    question = serializers.IntegerField(help_text="0, or the id of the one question that it was dealt for.")
    label = serializers.CharField(allow_blank=True, help_text="With such a question, the label to send back.")  # type: ignore[assignment]
    assisted = serializers.BooleanField(help_text="Whether its explanation may be read before labelling.")


class OwnBatchSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    due = serializers.DateField(allow_null=True)
    pending = serializers.IntegerField()
    labelled = serializers.IntegerField()
    skipped = serializers.IntegerField()


class WorkSerializer(serializers.Serializer[Any]):
    posts = QueuedPostSerializer(many=True)
    batches = OwnBatchSerializer(many=True)
    left_today = serializers.IntegerField(allow_null=True)
    guidelines_version = serializers.IntegerField()


class NewLabelSerializer(serializers.Serializer[Any]):
    post = serializers.IntegerField(source="post_id", min_value=1, max_value=2**53)
    value = serializers.ChoiceField(Choice.choices)
    key = serializers.UUIDField(default=uuid4, help_text="A repeated key is saved once.")
    replaces = serializers.UUIDField(
        required=False, allow_null=True, help_text="The key of the label to change."
    )
    answers = AnswersField(help_text="To each question of the codebook that follows this label.")
    question = serializers.IntegerField(
        required=False, min_value=0, max_value=2**31 - 1, help_text="As in the queue."
    )
    seconds = SecondsField()
    note = serializers.CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    marks = MarksField(required=False)
    guidelines_version = serializers.IntegerField(required=False, min_value=1)
    rater = serializers.IntegerField(required=False, help_text="Refuse unless this member is signed in.")


class SavedLabelSerializer(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    next = QueuedPostSerializer(allow_null=True)
    guidelines_version = serializers.IntegerField(help_text="The latest.")


class OwnLabelSerializer(serializers.ModelSerializer[Label]):
    text = serializers.CharField(source="post.text")
    marks = MarksField()
    answers = StoredAnswersField()
    decided = serializers.CharField(allow_null=True)
    decided_why = serializers.CharField(allow_null=True, allow_blank=True)

    class Meta:
        model = Label
        fields = (
            "key",
            "post",
            "text",
            "value",
            "answers",
            "note",
            "marks",
            "created_at",
            "decided",
            "decided_why",
        )


class Queue(StudyView):
    roles = (Role.EXPERT,)

    @extend_schema(responses=WorkSerializer)
    def get(self, request: Request, study_id: int) -> Response:
        """The posts that you label next."""
        return Response(work_of(self.member, FETCHED_AHEAD))


class Labels(StudyView, generics.ListAPIView[Label]):
    """Your own labels, newest first."""

    roles = (Role.EXPERT,)
    serializer_class = OwnLabelSerializer

    def get_queryset(self) -> QuerySet[Label]:
        return own_labels(self.member)

    def paginate_queryset(self, queryset: Any) -> Any:
        labels = super().paginate_queryset(queryset) or []
        note_seen(self.member, [label.post_id for label in labels if label.decided])
        return labels

    @extend_schema(request=NewLabelSerializer, responses={201: SavedLabelSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Save a label and get the next post."""
        data = validated(NewLabelSerializer, request.data)
        # A tab left open may still hold labels after someone else signs in to the same browser.
        if data.pop("rater", self.member.id) != self.member.id:
            raise PermissionDenied("This label belongs to someone else. Sign in as them to save it.")
        try:
            label = save_label(expert=self.member, **data)
        except AlreadyLabelled as conflict:
            return Response({"detail": str(conflict), "standing": conflict.standing.key}, status=409)
        upcoming = next_posts(self.member, 1)
        return Response(
            {
                "key": label.key,
                "next": upcoming[0] if upcoming else None,
                "guidelines_version": self.study.guidelines_version,
            },
            status=201,
        )
