from django.urls import path

from annotation.findings import api, views

urlpatterns = [
    path("studies/<int:study_id>/findings/", views.findings_page, name="findings"),
    path("studies/<int:study_id>/findings/measure/", views.measuring_round, name="measuring-round"),
    path("api/studies/<int:study_id>/findings/", api.FindingsDetail.as_view(), name="api-findings"),
    path("api/studies/<int:study_id>/findings/file/", api.FindingsFile.as_view(), name="api-findings-file"),
    path("api/studies/<int:study_id>/rounds/measuring/", api.MeasuringRound.as_view(), name="api-measuring"),
]
