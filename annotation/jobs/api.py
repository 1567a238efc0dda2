from django.db.models import QuerySet
from rest_framework import generics, serializers

from annotation.api.views import StudyView
from annotation.jobs.progress import describe, lacks_worker
from annotation.models import Job, Role


class JobSerializer(serializers.ModelSerializer[Job]):
    message = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField()
    no_worker = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = (
            "id",
            "kind",
            "title",
            "state",
            "finished",
            "message",
            "progress",
            "no_worker",
            "result",
            "error",
        )

    def get_message(self, job: Job) -> str:
        return describe(job).message

    def get_progress(self, job: Job) -> float | None:
        return describe(job).share

    def get_no_worker(self, job: Job) -> bool:
        return lacks_worker(job)


class Jobs(StudyView):
    roles = (Role.ADMIN,)
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return self.study.jobs.filter(parent=None).order_by("-id")


class JobList(Jobs, generics.ListAPIView[Job]):
    """The study's long work, newest first."""


class JobDetail(Jobs, generics.RetrieveAPIView[Job]):
    """Poll this until `finished` is true."""

    lookup_url_kwarg = "job_id"
