from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.exporting.api import DownloadView
from annotation.exporting.responses import attachment
from annotation.jobs.api import JobSerializer
from annotation.models import Bundle, Release
from annotation.posts.filter_forms import FilterSerializer, checked_filter
from annotation.releases import actions
from annotation.releases.comparing import compare_releases
from annotation.releases.options import MAX_CREDIT_LENGTH, MAX_NAME_LENGTH
from annotation.releases.reads import releases_of


class BundleSerializer(serializers.ModelSerializer[Bundle]):
    size = serializers.IntegerField(source="file.size", allow_null=True, help_text="Null once withdrawn.")

    class Meta:
        model = Bundle
        fields = ("with_text", "sha256", "size")


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    bundles = BundleSerializer(many=True)

    class Meta:
        model = Release
        fields = (
            "id",
            "name",
            "created_at",
            "post_count",
            "labelled_count",
            "xenophobic_count",
            "alpha",
            "bundles",
        )


class NewReleaseSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)
    licence = serializers.CharField(max_length=MAX_CREDIT_LENGTH, required=False)
    creator = serializers.CharField(max_length=MAX_CREDIT_LENGTH, required=False)
    url = serializers.URLField(max_length=MAX_CREDIT_LENGTH, required=False)
    with_text = serializers.BooleanField(default=False)
    labelled_only = serializers.BooleanField(default=False)
    unmasked = serializers.BooleanField(
        default=False, help_text="Keep handles, email addresses and phone numbers."
    )
    fields = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, help_text="The names of the fields to publish."
    )
    posts = FilterSerializer(required=False)


class BundleQuerySerializer(serializers.Serializer[Any]):
    with_text = serializers.BooleanField(default=False)


class ReleaseChangeSerializer(serializers.Serializer[Any]):
    post_number = serializers.IntegerField()
    kind = serializers.CharField(help_text="label changed, label lost, status changed or newly labelled.")
    old_status = serializers.CharField()
    old_label = serializers.CharField(allow_null=True)
    new_status = serializers.CharField()
    new_label = serializers.CharField(allow_null=True)


class ReleaseList(StudyView, generics.ListAPIView[Release]):
    """The study's releases, newest first."""

    serializer_class = ReleaseSerializer

    def get_queryset(self) -> QuerySet[Release]:
        return releases_of(self.study)

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Make a release. The finished job's result has its id as `release`."""
        options = validated(NewReleaseSerializer, request.data)
        options["posts"] = checked_filter(self.study, options.get("posts", {}))
        job = actions.start_release(study=self.study, by=self.member, **options)
        return Response(JobSerializer(job).data, status=202)


class ReleaseDetail(StudyView, generics.RetrieveDestroyAPIView[Release]):
    """A release. Deleting it deletes its files for good."""

    serializer_class = ReleaseSerializer
    lookup_url_kwarg = "release_id"

    def get_queryset(self) -> QuerySet[Release]:
        return releases_of(self.study)

    def perform_destroy(self, release: Release) -> None:
        actions.delete_release(release=release, by=self.member)


class ReleaseBundle(DownloadView):
    """A release's zip file."""

    @extend_schema(
        parameters=[BundleQuerySerializer], responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, study_id: int, release_id: int) -> StreamingHttpResponse:
        release = get_object_or_404(releases_of(self.study), id=release_id)
        options = validated(BundleQuerySerializer, request.query_params)
        return attachment(actions.download_release(release=release, by=self.member, **options))


class ReleaseChanges(StudyView, generics.ListAPIView[Any]):
    """The posts whose label or status in this release differs from that in another."""

    serializer_class = ReleaseChangeSerializer

    def get_queryset(self) -> Any:
        old = get_object_or_404(self.study.releases, id=self.kwargs["old_id"])
        new = get_object_or_404(self.study.releases, id=self.kwargs["release_id"])
        return compare_releases(old, new, self.member).changes
