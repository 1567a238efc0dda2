from django.urls import path

from annotation.exporting import api, views

urlpatterns = [
    path("studies/<int:study_id>/export/", views.export, name="export"),
    path("api/studies/<int:study_id>/export/", api.Export.as_view(), name="api-export"),
]
