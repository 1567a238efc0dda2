from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView
from annotation.collecting import actions
from annotation.collecting.terms import cost_of
from annotation.jobs.api import JobSerializer
from annotation.models import Collection


def keywords_field() -> serializers.ListField:
    keyword = serializers.CharField(max_length=actions.MAX_KEYWORD_LENGTH)
    return serializers.ListField(
        child=keyword,
        max_length=actions.MAX_KEYWORDS,
        required=False,
        help_text="By default the paper's, or Spanish ones for `es`.",
    )


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    topical_keywords = keywords_field()
    neutral_keywords = keywords_field()
    cap = serializers.IntegerField(min_value=1, max_value=actions.MAX_CAP, required=False)
    neutral_percent = serializers.IntegerField(
        min_value=0, max_value=actions.MAX_NEUTRAL_PERCENT, required=False
    )
    token = serializers.CharField(write_only=True, required=False, help_text="X's bearer token.")
    has_token = serializers.SerializerMethodField()
    cost = serializers.SerializerMethodField(help_text="The most that one run can cost, in dollars.")

    class Meta:
        model = Collection
        read_only_fields = ("next_run_at",)
        fields = (
            "id",
            "name",
            "source",
            *actions.SEARCH_FIELDS,
            "weekly",
            "next_run_at",
            "token",
            "has_token",
            "cost",
        )

    def get_has_token(self, collection: Collection) -> bool:
        return bool(collection.token)

    def get_cost(self, collection: Collection) -> str:
        return str(cost_of(collection, collection.cap))


class Collections(StudyView):
    serializer_class = CollectionSerializer
    lookup_url_kwarg = "collection_id"

    def get_queryset(self) -> QuerySet[Collection]:
        return self.study.collections.all()


class CollectionList(Collections, generics.ListCreateAPIView[Collection]):
    """The study's collections. Creating one fetches nothing and costs nothing."""

    def perform_create(self, serializer: Any) -> None:
        values = serializer.validated_data
        collection = actions.like_the_paper(self.study, values["source"])
        serializer.instance = actions.save_collection(collection=collection, by=self.member, **values)


class CollectionDetail(Collections, generics.RetrieveUpdateDestroyAPIView[Collection]):
    """One collection. Deleting it leaves its posts in the study."""

    http_method_names = ["get", "patch", "delete"]

    def perform_update(self, serializer: Any) -> None:
        actions.save_collection(collection=serializer.instance, by=self.member, **serializer.validated_data)

    def perform_destroy(self, instance: Collection) -> None:
        actions.delete_collection(collection=instance, by=self.member)


class CollectionStart(Collections):
    """Run the collection, or go on with a run that stopped. On X this spends up to its `cost`."""

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int, collection_id: int) -> Response:
        job = actions.start_collection(collection=self.get_object(), by=self.member)
        return Response(JobSerializer(job).data, status=202)
