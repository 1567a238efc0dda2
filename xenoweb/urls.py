from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from xenoweb.backup import views as archives


def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("", include("annotation.labelling.urls")),
    path("", include("annotation.browsing.urls")),
    path("", include("annotation.review.urls")),
    path("", include("annotation.batches.urls")),
    path("", include("annotation.findings.urls")),
    path("", include("annotation.people.urls")),
    path("", include("annotation.studies.urls")),
    path("", include("annotation.codebook.urls")),
    path("", include("annotation.deleting.urls")),
    path("", include("annotation.jobs.urls")),
    path("", include("annotation.collecting.urls")),
    path("", include("annotation.erasing.urls")),
    path("", include("annotation.importing.urls")),
    path("", include("annotation.exporting.urls")),
    path("", include("annotation.releases.urls")),
    path("", include("annotation.dashboard.urls")),
    path("", include("annotation.agreement.urls")),
    path("", include("modeling.site.urls")),
    path("studies/<int:study_id>/archive/", archives.save, name="archive"),
    path("open-archive/", archives.open_one, name="archive-open"),
    path("healthz", health, name="health"),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
]
if settings.OIDC_ISSUER:
    urlpatterns.append(path("", include("annotation.people.oidc")))
