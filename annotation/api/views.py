from typing import Any

from django import forms
from rest_framework import generics, serializers
from rest_framework.request import Request

from annotation.access import member_of, signed_in_user
from annotation.api.options import refuse_unknown_keys, refuse_unknown_query
from annotation.models import Member, Role, Study


class ApiView(generics.GenericAPIView[Any]):
    """Every endpoint starts from this one, which refuses options that it does not know."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        refuse_unknown_query(self, request)

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        serializer = super().get_serializer(*args, **kwargs)
        refuse_unknown_keys(serializer, kwargs.get("data"))
        return serializer


class StudyView(ApiView):
    """An endpoint under /api/studies/<study_id>/, open to members who have one of `roles`."""

    roles: tuple[Role, ...] = (Role.ADMIN,)
    # For anything but reading, where that needs more.
    write_roles: tuple[Role, ...] | None = None
    member: Member
    study: Study

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        reading = request.method in ("GET", "HEAD", "OPTIONS")
        roles = self.roles if reading else self.write_roles or self.roles
        self.member = member_of(signed_in_user(request), kwargs["study_id"], roles)
        self.study = self.member.study


def validated(serializer_class: type[serializers.BaseSerializer[Any]], data: Any) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    refuse_unknown_keys(serializer, data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def cleaned(form: forms.Form) -> dict[str, Any]:
    """Let a page's form check an API request, so that its rules are written once."""
    if not form.is_valid():
        raise serializers.ValidationError(
            {name: list(map(str, errors)) for name, errors in form.errors.items()}
        )
    return form.cleaned_data
