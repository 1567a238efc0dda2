from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView
from annotation.models import Decision, Role, Verdict
from annotation.posts.serializers import AnswersField, CaseSerializer, SecondsField
from annotation.review.actions import MAX_TEXT_LENGTH, decide
from annotation.review.cases import cases_for
from annotation.review.queues import QUEUES, posts_to_review


class NewDecisionSerializer(serializers.Serializer[Decision]):
    post = serializers.IntegerField(source="post_id", min_value=1, max_value=2**53)
    value = serializers.ChoiceField(Verdict.choices)
    revision = serializers.IntegerField(write_only=True, help_text="The post's revision as you saw it.")
    reason = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_TEXT_LENGTH, help_text="Needed to overturn a label."
    )
    answers = AnswersField(write_only=True, help_text="By question. Agreed answers can be left out.")
    key = serializers.UUIDField(required=False, write_only=True, help_text="A repeated key is saved once.")
    replaces = serializers.UUIDField(
        required=False, write_only=True, help_text="Refuse unless the latest decision has this key."
    )
    seconds = SecondsField()
    guidelines_version = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


class ReviewQueue(StudyView):
    roles = (Role.REVIEWER,)

    @extend_schema(
        parameters=[OpenApiParameter("queue", str, OpenApiParameter.PATH, enum=list(QUEUES))],
        responses=CaseSerializer(many=True),
    )
    def get(self, request: Request, study_id: int, queue: str) -> Response:
        """The posts that wait for your decision."""
        if queue not in QUEUES:
            raise Http404
        posts = self.paginate_queryset(posts_to_review(self.member, queue)) or []
        return self.get_paginated_response(CaseSerializer(cases_for(self.member, posts), many=True).data)


class DecisionCreate(StudyView, generics.CreateAPIView[Decision]):
    """Settle a post. Answers 409 if it has changed since the revision that you saw."""

    roles = (Role.REVIEWER,)
    serializer_class = NewDecisionSerializer

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = decide(reviewer=self.member, **serializer.validated_data)
