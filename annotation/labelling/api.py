from typing import Any
from uuid import uuid4

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.labelling.actions import MAX_NOTE_LENGTH, save_label
from annotation.labelling.history import own_labels
from annotation.labelling.queue import FETCHED_AHEAD, next_posts, work_of
from annotation.models import Choice, Label, Role
from annotation.posts.serializers import MarksField, SecondsField


class QueuedPostSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    text = serializers.CharField()
    batch = serializers.IntegerField()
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


class NewLabelSerializer(serializers.Serializer[Any]):
    post = serializers.IntegerField(source="post_id", min_value=1, max_value=2**53)
    value = serializers.ChoiceField(Choice.choices)
    key = serializers.UUIDField(default=uuid4, help_text="A repeated key is saved once.")
    replaces = serializers.UUIDField(
        required=False, allow_null=True, help_text="The key of the label to change."
    )
    seconds = SecondsField()
    note = serializers.CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    marks = MarksField(required=False)
    guidelines_version = serializers.IntegerField(required=False, min_value=1)
    rater = serializers.IntegerField(required=False, help_text="Refuse unless this member is signed in.")


class SavedLabelSerializer(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    next = QueuedPostSerializer(allow_null=True)


class OwnLabelSerializer(serializers.ModelSerializer[Label]):
    text = serializers.CharField(source="post.text")
    marks = MarksField()
    decided = serializers.CharField(allow_null=True)
    decided_why = serializers.CharField(allow_null=True, allow_blank=True)

    class Meta:
        model = Label
        fields = ("key", "post", "text", "value", "note", "marks", "created_at", "decided", "decided_why")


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

    @extend_schema(request=NewLabelSerializer, responses={201: SavedLabelSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Save a label and get the next post."""
        data = validated(NewLabelSerializer, request.data)
        # A tab left open may still hold labels after someone else signs in to the same browser.
        if data.pop("rater", self.member.id) != self.member.id:
            raise PermissionDenied("This label belongs to someone else. Sign in as them to save it.")
        label = save_label(expert=self.member, **data)
        upcoming = next_posts(self.member, 1)
        return Response({"key": label.key, "next": upcoming[0] if upcoming else None}, status=201)
