from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.importing import actions
from annotation.importing.options import COLUMN_ROLES, DATE_ORDERS, ENCODINGS, MEANINGS, Options, options_from
from annotation.importing.preview import preview_file
from annotation.importing.undoing import start_undo
from annotation.jobs.api import JobSerializer
from annotation.models import Import


def names_field(meaning: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=meaning)


class ImportFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    per_rater_columns = names_field("Each holds one rater's labels.")
    means = serializers.ListField(
        child=serializers.RegexField(rf"^.+=({'|'.join(MEANINGS)})$"),
        required=False,
        help_text="What label values mean, each like `maybe=unsure`.",
    )
    keep_columns = names_field("Keep these as fields, even if they name an author.")
    drop_columns = names_field("Leave these out.")
    question_columns = names_field(
        "Each is `COLUMN` or `COLUMN=QUESTION`. A new question joins the codebook."
    )
    answers = names_field("What values mean that are no option, each like `offensive:No=0`.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False)
    sheet = names_field("The sheets of a workbook.")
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
    columns = names_field("What became of each column and label value.")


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
    columns = serializers.ListField(source="columns.names", child=serializers.CharField(), default=list)
    roles = serializers.DictField(source="columns.roles", child=serializers.CharField(), default=dict)
    per_rater_columns = serializers.ListField(
        source="columns.raters", child=serializers.CharField(), default=list
    )
    kept_columns = serializers.ListField(source="columns.fields", child=serializers.CharField(), default=list)
    questions = serializers.DictField(source="columns.questions", child=serializers.CharField(), default=dict)
    sheets = serializers.ListField(source="reading.sheets", child=serializers.CharField())
    labels = LabelValueSerializer(many=True)
    posts = PreviewedPostSerializer(source="records", many=True)
    notes = serializers.ListField(child=serializers.CharField())


def file_and_options(request: Request) -> tuple[Any, Options]:
    choices = validated(ImportFileSerializer, request.data)
    return choices.pop("file"), options_from(**choices)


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
        return Response(ImportPreviewSerializer(preview_file(self.study, file.file, file.name, options)).data)


class ImportDetail(Imports, generics.RetrieveAPIView[Import]):
    """One import and its summary."""


class ImportUndo(Imports):
    """Remove what an import added. Answers 409 once people have worked on its posts."""

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, import_id: int) -> Response:
        return Response(JobSerializer(start_undo(entry=self.get_object(), by=self.member)).data, status=202)
