from django.urls import path

from annotation.dashboard import api, views

urlpatterns = [
    path("studies/<int:study_id>/overview/", views.dashboard, name="dashboard"),
    path("api/studies/<int:study_id>/overview/", api.OverviewDetail.as_view(), name="api-overview"),
]
