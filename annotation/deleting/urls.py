from django.urls import path

from annotation.deleting import api, views

urlpatterns = [
    path("studies/<int:study_id>/delete/", views.delete, name="study-delete"),
    path("api/studies/<int:study_id>/delete/", api.StudyDeletion.as_view(), name="api-study-delete"),
]
