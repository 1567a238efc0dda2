from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from annotation.access import ANY_ROLE, signed_in_user, studies_of
from annotation.api.views import ApiView, StudyView
from annotation.models import Event, Guidelines, Role, Study
from annotation.studies import actions


class StudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        read_only_fields = ("post_count", "guidelines_version", "model_version")
        fields = ("id", *actions.SETTINGS, *read_only_fields)


class NewStudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = ("id", "name")


class GuidelinesSerializer(serializers.Serializer[Guidelines]):
    version = serializers.IntegerField(help_text="When writing, the version that the new text replaces.")
    text = serializers.CharField(max_length=actions.MAX_GUIDELINES_LENGTH, help_text="Markdown.")


class EventSerializer(serializers.ModelSerializer[Event]):
    actor = serializers.CharField(allow_null=True)

    class Meta:
        model = Event
        fields = ("created_at", "actor", "action")


class StudyList(ApiView, generics.ListCreateAPIView[Study]):
    """Your studies. Only a site admin can create one."""

    serializer_class = NewStudySerializer

    def get_queryset(self) -> QuerySet[Study]:
        return studies_of(signed_in_user(self.request))

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method == "POST" and not request.user.is_superuser:
            raise PermissionDenied("Only a site admin can create a study.")

    def perform_create(self, serializer: Any) -> None:
        user = signed_in_user(self.request)
        serializer.instance = actions.create_study(creator=user, **serializer.validated_data)


class StudyDetail(StudyView, generics.RetrieveUpdateAPIView[Study]):
    """A study and its settings."""

    roles = ANY_ROLE
    write_roles = (Role.ADMIN,)
    serializer_class = StudySerializer
    http_method_names = ["get", "patch"]

    def get_object(self) -> Study:
        return self.study

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = actions.change_settings(by=self.member, **serializer.validated_data)


class GuidelinesDetail(StudyView, generics.RetrieveUpdateAPIView[Guidelines]):
    """The current guidelines. Writing them publishes a new version."""

    roles = ANY_ROLE
    write_roles = (Role.ADMIN,)
    serializer_class = GuidelinesSerializer
    http_method_names = ["get", "put"]

    def get_object(self) -> Guidelines:
        return actions.guidelines_of(self.study)

    def perform_update(self, serializer: Any) -> None:
        data = serializer.validated_data
        serializer.instance = actions.revise_guidelines(
            by=self.member, text=data["text"], based_on=data["version"]
        )


class EventList(StudyView, generics.ListAPIView[Event]):
    """The log of admin actions, newest first."""

    serializer_class = EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return self.study.events.select_related("actor")
