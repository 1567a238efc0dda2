from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import StudyView, validated
from annotation.erasing import actions
from annotation.jobs.api import JobSerializer
from annotation.models import Post


class ErasureSerializer(serializers.Serializer[Any]):
    source_ids = serializers.ListField(
        child=serializers.CharField(), min_length=1, max_length=actions.MAX_IDS
    )


class Erasures(StudyView):
    """Erase the text of the posts with these source ids. The job's result lists any `unknown` ids."""

    serializer_class = ErasureSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        job = actions.start_erasing(
            study=self.study, by=self.member, **validated(ErasureSerializer, request.data)
        )
        return Response(JobSerializer(job).data, status=202)


class PostErasure(StudyView):
    """Erase one post's text. Its id and labels remain."""

    metadata_class = None

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, study_id: int, post_id: int) -> Response:
        post = get_object_or_404(Post.objects.of(self.study), id=post_id)
        actions.erase_post(study=self.study, by=self.member, post=post)
        return Response(status=204)
