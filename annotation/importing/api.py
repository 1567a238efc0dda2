from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.importing import actions
from annotation.importing.options import COLUMN_ROLES, DATE_ORDERS, ENCODINGS, MEANINGS, Options, meanings_in
from annotation.importing.preview import preview_file
from annotation.importing.undoing import start_undo
from annotation.jobs.api import JobSerializer
from annotation.models import Import


class ImportFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    per_rater_columns = serializers.ListField(child=serializers.CharField(), required=False)
    means = serializers.ListField(
        child=serializers.RegexField(rf"^.+=({'|'.join(MEANINGS)})$"),
        required=False,
        help_text="What label values mean, each like `maybe=unsure`.",
    )
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False)
    sheet = serializers.CharField(required=False)
    encoding = serializers.ChoiceField(list(ENCODINGS), required=False)
    no_header = serializers.BooleanField(default=False)
    plain_quotes = serializers.BooleanField(default=False)
    keep_first = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            f"{role}_column": serializers.CharField(required=False, help_text=f"The column with {content}.")
            for role, content in COLUMN_ROLES.items()
        }


class ImportSummarySerializer(serializers.Serializer[Any]):
    summary = serializers.CharField()
    added = serializers.IntegerField(help_text="New posts.")
    repeated = serializers.IntegerField(help_text="Rows that added nothing.")
    skipped = serializers.IntegerField(help_text="Rows without text.")
    labelled = serializers.IntegerField(help_text="Labels without a rater.")
    labels = serializers.IntegerField(help_text="Raters' labels.")
    decisions = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class ImportSerializer(serializers.ModelSerializer[Import]):
    created_by = serializers.CharField(allow_null=True)
    summary = ImportSummarySerializer()

    class Meta:
        model = Import
        fields = ("id", "name", "job", "created_by", "created_at", "undone_at", "summary")


class LabelValueSerializer(serializers.Serializer[Any]):
    value = serializers.CharField()
    rows = serializers.IntegerField()
    meaning = serializers.CharField(allow_null=True)


class PreviewedPostSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="source_id", allow_null=True)
    text = serializers.CharField()
    date = serializers.DateTimeField(source="posted_at", allow_null=True)


class ImportPreviewSerializer(serializers.Serializer[Any]):
    problem = serializers.CharField(help_text="Empty if the first rows and all labels can be read.")
    columns = serializers.ListField(child=serializers.CharField())
    roles = serializers.DictField(child=serializers.CharField())
    per_rater_columns = serializers.ListField(child=serializers.CharField())
    sheets = serializers.ListField(child=serializers.CharField())
    labels = LabelValueSerializer(many=True)
    posts = PreviewedPostSerializer(source="records", many=True)
    notes = serializers.ListField(child=serializers.CharField())


def file_and_options(request: Request) -> tuple[Any, Options]:
    choices = validated(ImportFileSerializer, request.data)
    file, means = choices.pop("file"), choices.pop("means", [])
    return file, Options(meanings=meanings_in(means), **choices)


class Imports(StudyView):
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]
    lookup_url_kwarg = "import_id"

    def get_queryset(self) -> QuerySet[Import]:
        return self.study.imports.select_related("created_by").defer("labelled_posts")


class ImportList(Imports, generics.ListAPIView[Import]):
    """The study's imports, newest first."""

    @extend_schema(request=ImportFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Import a file. The finished job's `result` is the summary, and its `error` any refusal."""
        file, options = file_and_options(request)
        upload = actions.upload_file(study=self.study, stream=file, name=file.name, size=file.size)
        job = actions.start_import(upload=upload, options=options, by=self.member)
        return Response(JobSerializer(job).data, status=202)


class ImportPreview(Imports):
    """How a file would be read. Nothing is stored."""

    @extend_schema(request=ImportFileSerializer, responses=ImportPreviewSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        file, options = file_and_options(request)
        with NamedTemporaryFile() as copy:
            copy.writelines(file.chunks())
            copy.flush()
            return Response(ImportPreviewSerializer(preview_file(Path(copy.name), file.name, options)).data)


class ImportDetail(Imports, generics.RetrieveAPIView[Import]):
    """One import and its summary."""


class ImportUndo(Imports):
    """Remove what an import added. Answers 409 once people have worked on its posts."""

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, import_id: int) -> Response:
        return Response(JobSerializer(start_undo(entry=self.get_object(), by=self.member)).data, status=202)
