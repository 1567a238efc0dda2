from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ANY_ROLE
from annotation.api.views import StudyView, validated
from annotation.codebook.actions import set_codebook
from annotation.codebook.definition import as_definition
from annotation.codebook.stored import codebook_of
from annotation.models import Role


class CodebookSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=2**31 - 1,
        help_text="Of the guidelines. When writing, the one that you read: a change since is refused.",
    )
    questions = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has a name, a text, a kind and options, as in the file of `xenoweb codebook`.",
    )


class CodebookDetail(StudyView):
    """The study's questions. Writing publishes a new version, and retires whatever it leaves out."""

    roles = ANY_ROLE
    write_roles = (Role.ADMIN,)
    serializer_class = CodebookSerializer

    def get(self, request: Request, study_id: int) -> Response:
        return Response({"version": self.study.guidelines_version, **as_definition(codebook_of(self.study))})

    def put(self, request: Request, study_id: int) -> Response:
        data = validated(CodebookSerializer, request.data)
        based_on = data.pop("version", None)
        set_codebook(study=self.study, by=self.member, definition=data, based_on=based_on)
        return self.get(request, study_id)
