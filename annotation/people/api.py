from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, serializers

from annotation.access import signed_in_user
from annotation.api.views import ApiView, StudyView
from annotation.models import MAX_GROUP_LENGTH, NO_GROUP, ApiToken, Member, Role
from annotation.pages import full_url
from annotation.people import invitations, members


class RolesField(serializers.ListField):
    child = serializers.ChoiceField(Role.choices)


class MemberSerializer(serializers.ModelSerializer[Member]):
    name = serializers.CharField(max_length=150, required=False)
    roles = RolesField(allow_empty=False)
    discipline = serializers.CharField(source="group", max_length=MAX_GROUP_LENGTH, help_text="Their group.")

    class Meta:
        model = Member
        fields = ("id", "name", "roles", "discipline")


class InvitationSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=150, default="", allow_blank=True)
    roles = RolesField(allow_empty=False, max_length=len(Role))
    discipline = serializers.CharField(source="group", max_length=MAX_GROUP_LENGTH, default=NO_GROUP)
    link = serializers.CharField(read_only=True)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ("id", "name", "created_at")


class Members(StudyView):
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return members.active_members(self.study)


class MemberList(Members, generics.ListAPIView[Member]):
    """The people who can open the study."""


class MemberDetail(Members, generics.RetrieveUpdateDestroyAPIView[Member]):
    """Change or remove a person. Their labels stay."""

    lookup_url_kwarg = "member_id"
    http_method_names = ["get", "put", "delete"]

    def perform_update(self, serializer: Any) -> None:
        members.change_member(member=serializer.instance, by=self.member, **serializer.validated_data)

    def perform_destroy(self, instance: Member) -> None:
        members.remove_member(member=instance, by=self.member)


class InvitationCreate(StudyView, generics.CreateAPIView[Any]):
    """Make a link that works once, for seven days."""

    serializer_class = InvitationSerializer

    def perform_create(self, serializer: Any) -> None:
        data = serializer.validated_data
        serializer.instance = {
            **data,
            "link": full_url(self.request, invitations.invite(by=self.member, **data)),
        }


class Tokens(ApiView):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return signed_in_user(self.request).api_tokens.all()


class TokenList(Tokens, generics.ListAPIView[ApiToken]):
    """Your tokens. New ones are made on the page "API tokens"."""


class TokenDetail(Tokens, generics.DestroyAPIView[ApiToken]):
    """Revoke a token."""

    lookup_url_kwarg = "token_id"
