from django.urls import path

from annotation.releases import api, views

PAGE = "studies/<int:study_id>/releases/"
API = f"api/{PAGE}"

urlpatterns = [
    path(PAGE, views.releases, name="releases"),
    path(f"{PAGE}compare/", views.compare, name="releases-compare"),
    path(f"{PAGE}<int:release_id>/bundle/", views.download, name="release-bundle"),
    path(f"{PAGE}<int:release_id>/delete/", views.delete, name="release-delete"),
    path(f"{API}<int:release_id>/", api.ReleaseDetail.as_view(), name="api-release"),
    path(API, api.ReleaseList.as_view(), name="api-releases"),
    path(f"{API}<int:release_id>/bundle/", api.ReleaseBundle.as_view(), name="api-release-bundle"),
    path(
        f"{API}<int:release_id>/changes-since/<int:old_id>/",
        api.ReleaseChanges.as_view(),
        name="api-release-changes",
    ),
]
