from django.shortcuts import get_object_or_404
from rest_framework.response import Response

from annotation.access import OVERSEERS
from annotation.api.views import StudyView
from annotation.jobs.api import JobSerializer
from annotation.models import Job, Role
from modeling.site.models import Version


class ModelView(StudyView):
    roles: tuple[Role, ...] = OVERSEERS
    write_roles: tuple[Role, ...] = (Role.ADMIN,)

    def version(self) -> Version:
        return get_object_or_404(Version.objects.of(self.study), number=self.kwargs["number"])


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)
